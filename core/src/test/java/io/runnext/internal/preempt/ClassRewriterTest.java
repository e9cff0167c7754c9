package io.runnext.internal.preempt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.runnext.testkit.Await;
import java.io.ObjectStreamClass;
import java.lang.classfile.ClassFile;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ClassRewriterTest {
    private final Rig rig = new Rig();

    static Stream<Named<byte[]>> awkwardLoops() {
        return Stream.of(
                named("head at pc 0", Bytecodes.plainLoop(Bytecodes.NAME)),
                named("operands on the stack", Bytecodes.subject(Bytecodes::fullStack)),
                named("allocation at the head", Bytecodes.subject(Bytecodes::allocationAtHead)),
                named("two entries", Bytecodes.subject(Bytecodes::twoEntries)),
                named("table switch", Bytecodes.subject(Bytecodes::tableSwitchAsBackEdge)),
                named("lookup switch", Bytecodes.subject(Bytecodes::lookupSwitchAsBackEdge)),
                named("wide variables", Bytecodes.subject(Bytecodes::wideVariables)),
                named("subroutine", Bytecodes.subject(Bytecodes.NAME, ClassFile.JAVA_1_VERSION, Bytecodes::subroutine)),
                named("no frames", Bytecodes.subject(Bytecodes.NAME, ClassFile.JAVA_5_VERSION, Bytecodes::fullStack)),
                named("longest method", Bytecodes.ofLength(Short.MAX_VALUE - Polls.GUARDED_SIZE)));
    }

    @ParameterizedTest
    @MethodSource("awkwardLoops")
    void loopPollsOnceATurnAndOnlyWhileArmed(byte[] bytes) throws Exception {
        Class<?> subject = rig.load(bytes);
        assertThat(Bytecodes.run(subject, 7)).isZero();
        assertThat(rig.polls).hasValue(0);

        rig.arm(subject, "run");
        assertThat(Bytecodes.run(subject, 7)).isZero();
        assertThat(rig.polls).hasValue(7);
    }

    @ParameterizedTest
    @CsvSource({"7988, true", "7989, false", "8000, false", "8001, true", "32756, false", "65535, false"})
    void pollsNeverPushAMethodPastALimit(int length, boolean polled) {
        assertThat(rig.rewrite(Bytecodes.ofLength(length)) != null).isEqualTo(polled);
    }

    @Test
    void armedLoopCallsTheSchedulerOnlyWhileSomeRunIsWanted() throws Exception {
        Class<?> subject = rig.load(Bytecodes.plainLoop(Bytecodes.NAME));
        rig.arm(subject, "run");
        rig.demand.set(0);
        assertThat(Bytecodes.run(subject, 7)).isZero();
        assertThat(rig.polls).hasValue(0);
    }

    @Test
    void classWithAFullConstantPoolIsLeftAlone() {
        byte[] full = Bytecodes.subject(code -> {
            var pool = code.constantPool();
            for (int i = 0; pool.size() < 65_528; i++) pool.intEntry(i);
            Bytecodes.wideVariables(code);
        });
        assertThat(rig.rewrite(full)).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "counted, 0",
        "<clinit>, 0",
        "countedInCounted, 1",
        "countedAroundCall, 1",
        "counterThatWraps, 1",
        "longCounter, 1",
        "iterators, 2"
    })
    void everyLoopButAnInnermostCountedOneHasASite(String method, int sites) {
        rig.load(Rig.bytesOf(Loops.class));
        assertThat(rig.sitesOf(Loops.class.getName(), method)).hasSize(sites);
    }

    @Test
    void outerSiteComesFirstAndArmsOnlyTheOuterLoop() throws Exception {
        Class<?> loops = rig.load(Rig.bytesOf(Loops.class));
        rig.sitesOf(loops.getName(), "iterators").getFirst().setArmed(true);
        loops.getMethod("iterators", List.class).invoke(null, List.of(List.of("a", "b", "c", "d")));
        assertThat(rig.polls).as("one turn and the exit").hasValue(2);
    }

    @Test
    void onlyTheSiteOfALoopWithNoneInsideIsInnermost() {
        rig.load(Rig.bytesOf(Loops.class));
        assertThat(rig.sitesOf(Loops.class.getName(), "iterators"))
                .map(site -> site.innermost)
                .containsExactly(false, true);
    }

    @Test
    void classIsNeverPolledTwice() {
        assertThat(rig.rewrite(rig.rewrite(Rig.bytesOf(Loops.class)))).isNull();
    }

    @Test
    void serialVersionIsKept() {
        assertThat(ObjectStreamClass.lookup(rig.load(Rig.bytesOf(Loops.class))).getSerialVersionUID())
                .isEqualTo(ObjectStreamClass.lookup(Loops.class).getSerialVersionUID());
    }

    @Test
    void pollThrowsNothingWhenTheStackIsFull() throws Exception {
        Class<?> loops = rig.load(Rig.bytesOf(Loops.class));
        assertThat(loops.getMethod("overflow").invoke(null)).isEqualTo(0);
        rig.arm(loops, "overflow");
        assertThat(loops.getMethod("overflow").invoke(null)).isEqualTo(0);
    }

    @Test
    void loopThatCallsOnEveryTurnGetsNoHandlerToSlowIt() {
        var methods =
                ClassFile.of().parse(rig.rewrite(Rig.bytesOf(Loops.class))).methods();
        assertThat(methods)
                .filteredOn(method -> method.methodName().equalsString("iterators"))
                .singleElement()
                .satisfies(method -> assertThat(method.code().orElseThrow().exceptionHandlers())
                        .isEmpty());
    }

    @Test
    void failureInTheSchedulersPollNeverReachesTheLoop() throws Exception {
        Class<?> subject = rig.load(Bytecodes.subject(Bytecodes::fullStack));
        rig.arm(subject, "run");
        rig.onPoll = () -> {
            throw new OutOfMemoryError();
        };
        assertThat(Bytecodes.run(subject, 3)).isZero();
    }

    @Test
    void armedSiteDoesNotKeepItsLoaderAlive() throws Exception {
        WeakReference<ClassLoader> loader = runArmedAndForget();
        Await.until("the loader is collected", () -> {
            System.gc();
            return loader.refersTo(null);
        });
    }

    private WeakReference<ClassLoader> runArmedAndForget() throws ReflectiveOperationException {
        Class<?> subject = rig.load(Bytecodes.plainLoop(Bytecodes.NAME));
        rig.arm(subject, "run");
        Bytecodes.run(subject, 100_000);
        return new WeakReference<>(subject.getClassLoader());
    }

    @Test
    void loopsStillPollOnceEverySlotIsTaken() throws Exception {
        for (int i = 0; i < 200_000; i++) rig.sites.register("example.Generated" + i, "run", 0, false);
        for (int i = 0; i < 20; i++) {
            Class<?> subject = rig.load(Bytecodes.plainLoop("example.Late" + i));
            rig.arm(subject, "run");
            Bytecodes.run(subject, 1);
        }
        assertThat(rig.polls).hasValue(20);
    }
}
