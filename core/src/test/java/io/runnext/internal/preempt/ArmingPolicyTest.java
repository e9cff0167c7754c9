package io.runnext.internal.preempt;

import static io.runnext.internal.preempt.ArmingPolicy.IDLE_LIMIT;
import static io.runnext.internal.preempt.ArmingPolicy.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArmingPolicyTest {
    private final ArmingPolicy policy = new ArmingPolicy();
    private final Site outer = new Site(0);
    private final Site middle = new Site(1);
    private final Site inner = new Site(2);
    private final List<Site> stack = List.of(outer, middle, inner);
    private long now;

    @Test
    void armsTheOutermostLoopFirstAndGoesDeeperOneAtATime() {
        overrun(1);
        assertThat(armed()).containsExactly(outer);
        overrun(3);
        assertThat(armed()).containsExactly(outer, middle);
        overrun(3);
        assertThat(armed()).containsExactly(outer, middle, inner);
    }

    @Test
    void siteThatUsuallyYieldsInTimeIsForgivenItsMisses() {
        overrun(1);
        for (int round = 0; round < 100; round++) {
            yieldThrough(outer, 10);
            overrun(2);
        }
        assertThat(armed()).containsExactly(outer);
    }

    @Test
    void siteThatAlwaysYieldsLateIsPassedOverOnlyAfterItsLoopIsCompiledAgain() {
        for (int round = 0; round < 30; round++) {
            overrun(2);
            yieldThrough(middle.isArmed() ? middle : outer, 1);
            if (now < 200 * PATIENCE) assertThat(armed()).containsExactly(outer);
        }
        assertThat(armed()).contains(middle);
    }

    @Test
    void tightLoopIsSparedUntilRunsAreRepeatedlyVeryLate() {
        inner.innermost = true;
        for (int run = 0; run < 20; run++) overrun(8);
        overrun(9);
        assertThat(armed()).containsExactly(outer, middle);
        overrun(10);
        assertThat(armed()).containsExactly(outer, middle, inner);
    }

    @Test
    void tightLoopWithNoneAroundItIsArmedAtOnce() {
        inner.innermost = true;
        policy.escalate(List.of(inner), 0, now);
        assertThat(armed()).containsExactly(inner);
    }

    @Test
    void runIsNotHeldForEverBehindASiteThatServesOthers() {
        for (long overrun = 0; overrun < 55 * PATIENCE; overrun += PATIENCE) {
            policy.escalate(List.of(outer, inner), overrun, now += PATIENCE);
            for (int i = 0; i < 10; i++) outer.countYield();
        }
        assertThat(armed()).containsExactly(outer, inner);
    }

    @Test
    void onlySitesWithoutAYieldForASecondAreDisarmed() {
        overrun(4);
        yieldThrough(middle, 90);
        assertThat(armed()).containsExactly(outer, middle);
        yieldThrough(middle, 20);
        assertThat(armed()).containsExactly(middle);
        idle();
        assertThat(armed()).isEmpty();
        assertThat(policy.anyArmed()).isFalse();
    }

    @Test
    void siteThatWorkedBeforeIsArmedAgainWithoutEscalating() {
        overrun(7);
        yieldThrough(inner, 1);
        idle();
        overrun(1);
        assertThat(armed()).containsExactly(inner);
    }

    @Test
    void yieldThatIsNotCountedYetStillMarksItsSiteAsWorking() {
        overrun(7);
        policy.ended(inner);
        idle();
        overrun(1);
        assertThat(armed()).containsExactly(inner);
    }

    @Test
    void sitesArmedInVainAreArmedAgainOnlyForLongerRuns() {
        overrun(7);
        idle();
        overrun(2);
        assertThat(armed()).isEmpty();
        overrun(3);
        assertThat(armed()).containsExactly(outer);
    }

    @Test
    void deepestSiteStaysArmedWhileARunWaitsForIt() {
        for (int sample = 0; sample < 5000; sample++) {
            policy.escalate(List.of(outer), now, now += PATIENCE);
            policy.disarmIdle(now);
            assertThat(armed()).containsExactly(outer);
        }
    }

    /** One run that is still going at each of so many samples. */
    private void overrun(int samples) {
        for (int sample = 0; sample < samples; sample++) {
            policy.escalate(stack, sample * PATIENCE, now += PATIENCE);
        }
    }

    private void yieldThrough(Site site, int slices) {
        for (int slice = 0; slice < slices; slice++) {
            site.countYield();
            policy.disarmIdle(now += 10 * PATIENCE);
        }
    }

    private void idle() {
        policy.disarmIdle(now += IDLE_LIMIT);
    }

    private List<Site> armed() {
        return Stream.of(outer, middle, inner).filter(Site::isArmed).toList();
    }
}
