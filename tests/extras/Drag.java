import geogebra.CommandLineArguments;
import geogebra.kernel.GeoElement;
import geogebra.main.Application;
import geogebra.plugin.GgbAPI;
import java.io.File;
import java.io.PrintStream;
import java.util.Scanner;
import javax.swing.JPanel;

/** Obeys "open FILE", "move LABEL X Y", "tick LABEL" and "list" in GeoGebra itself. */
public class Drag {
    public static void main(String[] arguments) {
        PrintStream out = System.out; // GeoGebra is about to send it to a log
        Application app = new Application(new CommandLineArguments(arguments), new JPanel(), false);
        app.setErrorDialogsActive(false);
        GgbAPI api = app.getGgbApi();
        for (Scanner orders = new Scanner(System.in); orders.hasNext(); ) {
            String order = orders.next();
            if (order.equals("open")) {
                app.loadXML(new File(orders.next()), false);
            } else if (order.equals("move")) {
                String label = orders.next();
                api.setCoords(label, Double.valueOf(orders.next()), Double.valueOf(orders.next()));
            } else if (order.equals("tick")) {
                api.setValue(orders.next(), 1);
            } else {
                for (String label : api.getAllObjectNames()) {
                    GeoElement object = app.getKernel().lookupLabel(label);
                    String kind = object.isGeoPoint() ? "point" : "other";
                    String place = api.getXcoord(label) + "\t" + api.getYcoord(label);
                    String name = object.getLabelDescription();
                    if (object.isDefined()) out.println("object\t" + name + "\t" + kind + "\t" + place);
                }
                out.println("end");
            }
        }
        System.exit(0);
    }
}
