import ast
import graphlib
from collections import defaultdict

PACKAGES = ("puzzle_io", "tangram_jax", "construct_search")


def imports_between_folders(root):
    graph = defaultdict(set)
    for file in (file for package in PACKAGES for file in (root / package).rglob("*.py")):
        importer = file.relative_to(root).with_suffix("").parts[:2]
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(PACKAGES):
                for alias in node.names:
                    graph[importer] |= {(*node.module.split("."), alias.name)[:2]} - {importer}
    return graph


def test_imports_point_one_way(request):
    graph = imports_between_folders(request.config.rootpath)
    graphlib.TopologicalSorter(graph).prepare()  # raises for a cycle, and names it
    for (package, _), imported in graph.items():
        assert {other for other, _ in imported} <= {package, "puzzle_io"}
