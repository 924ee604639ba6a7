import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import javax.management.ObjectName;

/**
 * Runs a main class, answers each line of standard input with one line, and halts when that input
 * closes, so that no broker outlives a killed test run.
 */
public class Launcher {
    /** A client replaces this with its own; a server is asked for its metrics, with no JMX port. */
    static volatile UnaryOperator<String> answer = Launcher::metrics;

    public static void main(String[] args) throws Exception {
        PrintStream answers = new PrintStream(System.out, true, "UTF-8");
        System.setOut(System.err);
        Class<?> main = Class.forName(args[0]);
        new Thread(() -> {
            try {
                new BufferedReader(new InputStreamReader(System.in, "UTF-8")).lines()
                        .forEach(line -> answers.println(answer.apply(line)));
            } catch (Throwable failure) {
                failure.printStackTrace();
            }
            Runtime.getRuntime().halt(0);
        }).start();
        try {
            main.getMethod("main", String[].class).invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        } catch (Throwable failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** "PATTERN ATTRIBUTE" gives "NAME VALUE" for each MBean that matches, with tabs between. */
    static String metrics(String query) {
        var server = ManagementFactory.getPlatformMBeanServer();
        var found = new StringJoiner("\t");
        String[] words = query.split(" ");
        try {
            for (ObjectName name : server.queryNames(new ObjectName(words[0]), null)) {
                found.add(name + " " + server.getAttribute(name, words[1]));
            }
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
        return found.toString();
    }
}
