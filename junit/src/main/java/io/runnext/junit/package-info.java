/** Runs JUnit tests in a {@link io.runnext.Simulation}: see {@link io.runnext.junit.SimulationTest}. */
package io.runnext.junit;
