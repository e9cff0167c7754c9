package example.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Runs another main class, and answers each line {@code ID BEAN ATTRIBUTE} on standard input with {@code ID=VALUE;}.
 * Unlike a JMX connector this opens no port, and does no socket I/O that would move the counters that it reads.
 */
public final class WithJmxConsole {
    private WithJmxConsole() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        var questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Thread.ofPlatform().daemon().start(() -> questions.lines().forEach(WithJmxConsole::answer));
        Object rest = Arrays.copyOfRange(arguments, 1, arguments.length);
        Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, rest);
    }

    private static void answer(String question) {
        String[] words = question.split("\t", -1);
        Object value;
        try {
            value = ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName(words[1]), words[2]);
        } catch (JMException failure) {
            value = failure;
        }
        System.out.println(words[0] + "=" + value + ";");
    }
}
