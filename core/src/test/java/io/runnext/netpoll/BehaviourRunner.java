package io.runnext.netpoll;

import static java.util.Comparator.comparing;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Runs every behaviour in the setting that its argument names, and prints a verdict on each. */
final class BehaviourRunner {
    private static final int PATIENCE_SECONDS = 30;

    private BehaviourRunner() {}

    static List<Method> behaviours() {
        return Stream.of(
                        SocketBehaviours.class,
                        ChannelBehaviours.class,
                        SelectorBehaviours.class,
                        ReuseBehaviours.class,
                        TlsBehaviours.class,
                        ThreadBehaviours.class)
                .flatMap(group -> Stream.of(group.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Behaviours.Behaviour.class))
                .sorted(comparing(BehaviourRunner::name))
                .toList();
    }

    static String name(Method behaviour) {
        return behaviour.getDeclaringClass().getSimpleName() + "." + behaviour.getName();
    }

    public static void main(String[] arguments) throws Exception {
        ThreadFactory threads = Setting.valueOf(arguments[0]).enter();
        System.out.println(
                Task.start(threads, () -> Thread.currentThread().toString()).join());
        for (Method behaviour : behaviours()) {
            System.out.print("<" + name(behaviour) + ">");
            run(behaviour, threads);
            System.out.println("</>");
        }
    }

    private static void run(Method behaviour, ThreadFactory threads) throws Exception {
        var group = (Behaviours)
                behaviour.getDeclaringClass().getDeclaredConstructor().newInstance();
        group.threads = threads;
        Task<Object> task = Task.start(threads, () -> behaviour.invoke(group));
        try {
            task.outcome().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            System.out.print("holds");
        } catch (ExecutionException failed) {
            failed.getCause().getCause().printStackTrace(System.out);
        } catch (TimeoutException stuck) {
            stuck.setStackTrace(task.thread().getStackTrace());
            stuck.printStackTrace(System.out);
        }
    }
}
