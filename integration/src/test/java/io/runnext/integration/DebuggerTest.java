package io.runnext.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.Location;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.event.VMStartEvent;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.StepRequest;
import example.programs.Debugged;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.util.ArrayList;
import java.util.List;

/** A debugger stops, steps through and changes a virtual thread, in a method whose loop the agent has rewritten. */
class DebuggerTest {
    private static final String LISTEN = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0";

    private VirtualMachine machine;
    private EventSet stop;

    @OnBothSchedulers
    void breakpointsStepsAndLocalsWorkInAVirtualThread(Mode mode) throws Exception {
        try (Child child =
                Jvm.program(Command.java(mode).add(LISTEN), Debugged.class).start()) {
            machine = attach(child.awaitOutput("at address: (\\d+)\\s").group(1));
            ThreadReference thread = stopAtTheStartOf("sum");
            assertThat(thread.isVirtual()).isTrue();
            assertThat(local(thread, "limit")).isEqualTo(3);

            int firstLine = thread.frame(0).location().lineNumber();
            machine.eventRequestManager()
                    .createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER)
                    .enable();
            List<Integer> lines = new ArrayList<>();
            for (int step = 0; step < 5; step++) {
                lines.add(runUntil(StepEvent.class).location().lineNumber() - firstLine);
            }
            assertThat(lines).containsExactly(1, 2, 3, 1, 2);
            assertThat(local(thread, "total")).isEqualTo(1);
            assertThat(local(thread, "term")).isEqualTo(2);

            StackFrame frame = thread.frame(0);
            frame.setValue(frame.visibleVariableByName("total"), machine.mirrorOf(1000));
            machine.dispose();
            assertThat(child.await().successfulOut()).contains("1005 on", Jvm.carrier(mode));
        }
    }

    private static VirtualMachine attach(String port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(candidate -> candidate.transport().name().equals("dt_socket"))
                .findFirst()
                .orElseThrow();
        var arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(port);
        return connector.attach(arguments);
    }

    private ThreadReference stopAtTheStartOf(String method) throws InterruptedException {
        runUntil(VMStartEvent.class);
        var loading = machine.eventRequestManager().createClassPrepareRequest();
        loading.addClassFilter(Debugged.class.getName());
        loading.enable();
        Location start = runUntil(ClassPrepareEvent.class)
                .referenceType()
                .methodsByName(method)
                .getFirst()
                .location();
        var breakpoint = machine.eventRequestManager().createBreakpointRequest(start);
        breakpoint.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        breakpoint.enable();
        return runUntil(BreakpointEvent.class).thread();
    }

    private <E extends Event> E runUntil(Class<E> kind) throws InterruptedException {
        while (true) {
            if (stop != null) stop.resume();
            stop = machine.eventQueue().remove();
            for (Event event : stop) {
                if (kind.isInstance(event)) return kind.cast(event);
            }
        }
    }

    private static int local(ThreadReference thread, String name) throws Exception {
        StackFrame frame = thread.frame(0);
        return ((IntegerValue) frame.getValue(frame.visibleVariableByName(name))).value();
    }
}
