package io.runnext.internal.scheduler;

import org.jspecify.annotations.Nullable;

/** Lets a trace and profiles listen at once, while a lone observer is still called directly. */
record ObserverPair(Observer first, Observer second) implements Observer {
    static Observer with(@Nullable Observer present, Observer added) {
        return present == null ? added : new ObserverPair(present, added);
    }

    @SuppressWarnings("ReferenceEquality") // an observer is removed by its identity
    static @Nullable Observer without(@Nullable Observer present, Observer removed) {
        if (!(present instanceof ObserverPair pair)) return present == removed ? null : present;
        return pair.second == removed ? pair.first : with(without(pair.first, removed), pair.second);
    }

    @Override
    public void created(Task task) {
        first.created(task);
        second.created(task);
    }

    @Override
    public void starting(Machine machine, Fiber worker, Goroutine goroutine) {
        first.starting(machine, worker, goroutine);
        second.starting(machine, worker, goroutine);
    }

    @Override
    public void finished(Machine machine, Fiber worker, String name) {
        first.finished(machine, worker, name);
        second.finished(machine, worker, name);
    }

    @Override
    public void resuming(Machine machine, Fiber fiber) {
        first.resuming(machine, fiber);
        second.resuming(machine, fiber);
    }

    @Override
    public void stopped(Machine machine, Fiber fiber, Stop how) {
        first.stopped(machine, fiber, how);
        second.stopped(machine, fiber, how);
    }

    @Override
    public void woken(Fiber fiber) {
        first.woken(fiber);
        second.woken(fiber);
    }

    @Override
    public void waitBegins(Fiber fiber, WaitReason reason) {
        first.waitBegins(fiber, reason);
        second.waitBegins(fiber, reason);
    }

    @Override
    public void waitEnded(Fiber fiber, WaitReason reason) {
        first.waitEnded(fiber, reason);
        second.waitEnded(fiber, reason);
    }

    @Override
    public void blockingBegins(Machine machine) {
        first.blockingBegins(machine);
        second.blockingBegins(machine);
    }

    @Override
    public void processorAcquired(Machine machine, Processor processor) {
        first.processorAcquired(machine, processor);
        second.processorAcquired(machine, processor);
    }

    @Override
    public void processorReleased(Machine machine, Processor processor) {
        first.processorReleased(machine, processor);
        second.processorReleased(machine, processor);
    }

    @Override
    public void processorRevoked(Machine machine, Processor processor) {
        first.processorRevoked(machine, processor);
        second.processorRevoked(machine, processor);
    }

    @Override
    public void resized(int processors) {
        first.resized(processors);
        second.resized(processors);
    }
}
