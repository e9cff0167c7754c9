package io.runnext.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

class OrderingTest {
    @Test
    void noForbiddenOutcomeAppears() throws Exception {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "jcstress needs a CPU for each of two actors");
        assertThat(Ordering.brief().run().successfulOut())
                .containsPattern("([1-9]\\d+) planned; \\1 passed, 0 failed, 0 soft errs, 0 hard errs");
    }
}
