package io.runnext.internal.support;

/** Platform threads that never keep the JVM alive, and hold on to nothing of the thread that made them. */
public final class Background {
    private Background() {}

    public static Thread start(String name, Runnable work) {
        Thread thread = new Thread(rootGroup(), work, name, 0, false);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** The thread group that no application owns. */
    public static ThreadGroup rootGroup() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) root = root.getParent();
        return root;
    }
}
