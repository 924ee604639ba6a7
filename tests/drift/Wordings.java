import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The ways in which a message is put together, for the real compiler to turn into bytecode. */
class Wordings {
    interface Logger {
        void warn(String text, Object... values);

        void debug(String text, Object... values);
    }

    static final String SHARED = String.format("%d%% of %s", Long.getLong("n"), "all");
    Logger log;

    void argument(Object who) {
        String message = "an argument";
        log.warn("[{}] {} for {}", who, message, "a constant");
    }

    void concatenation(long count, double share, String name) {
        log.warn("joined " + count + " and " + share + " to " + name);
    }

    void builder(boolean denied, Object name) {
        StringBuilder text = new StringBuilder("built ");
        text.append(denied ? "no" : "yes").append(" for ");
        finish(text, name);
        log.warn(text.append(" end").toString());
    }

    static void finish(StringBuilder text, Object name) {
        text.append(name);
    }

    void format(Object name) {
        log.warn(String.format("formatted %s, {}", name), SHARED);
    }

    void choice(int code) {
        String why = null;
        switch (code) {
            case 1: why = "one"; break;
            case 2: case 3: why = "few"; break;
            default:
        }
        switch (code) {
            case 10: case 10000: return;
            default: log.warn("chosen {}", why);
        }
    }

    void callers(Object topic) {
        helper("lookup", Optional.of(topic));
        helper("connect", Optional.empty());
    }

    private void helper(String operation, Optional<Object> topic) {
        log.warn("helped {}{}", operation, topic.map(t -> ", topic=" + t).orElse(""));
    }

    void returned(Object name) {
        log.debug(describe(name));
    }

    String describe(Object name) {
        return name == null ? describe(this) : "returned " + name;
    }

    void caught(List<Supplier<long[][]>> tasks) {
        String message = "caught {}";
        for (Supplier<long[][]> task : tasks) {
            try {
                task.get()[0][0] += new long[2][3].length;
            } catch (RuntimeException error) {
                log.warn(message, error);
            }
        }
    }

    Runnable captured(boolean first) {
        String message = first ? "captured first" : "captured later";
        return () -> log.warn(message);
    }

    void thrown() {
        throw new IllegalStateException("not logged");
    }
}
