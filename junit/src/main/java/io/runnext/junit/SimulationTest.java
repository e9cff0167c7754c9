package io.runnext.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test that runs in a {@link io.runnext.Simulation}, once for each seed, and stops at the first that fails.
 * Each seed gets a new test instance, whose set-up and tear-down run outside the simulation. The configuration
 * parameter or system property {@code runnext.seed} replays one seed.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(SimulationExtension.class)
public @interface SimulationTest {
    /** How many seeds to try. */
    int seeds() default 20;

    /** The first seed; the others follow it. */
    long firstSeed() default 1;
}
