package io.runnext.integration;

import static org.assertj.core.api.Assertions.assertThat;

import example.programs.Bindings;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;

/** {@code ScopedValue} and {@code StructuredTaskScope} work as they do on the stock scheduler. */
class StructuredConcurrencyTest {
    @OnBothSchedulers
    void scopedValuesStayWithTheirThreadAcrossSwitches(Mode mode) throws Exception {
        assertThat(Jvm.program(Command.java(mode), Bindings.class).run().successfulOut())
                .contains(Jvm.carrier(mode), "kept by 20.");
    }

    @OnBothSchedulers
    void subtasksInheritBindingsAndAreCancelledByFailureOrTimeOut(Mode mode) throws Exception {
        Command java = Command.java(mode).add("--enable-preview", Jvm.TARGET.resolve("test-classes/Structured.java"));

        assertThat(java.run().successfulOut())
                .containsSubsequence(
                        "inherited ada",
                        Jvm.carrier(mode),
                        "sibling cancelled",
                        "failed with NumberFormatException",
                        "timed out");
    }
}
