package io.runnext.internal.preempt;

import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.classfile.instruction.LocalVariableType;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A method as the JDK's own parser reads it, without its polls. Labels become counts of the instructions before them. */
final class Listing {
    private final List<CodeElement> elements = new ArrayList<>();
    private final Map<Label, Integer> positions = new HashMap<>();

    static List<String> withoutPolls(CodeModel code, String hook) {
        return new Listing(code.elementList(), hook).lines();
    }

    private Listing(List<CodeElement> all, String hook) {
        int position = 0;
        int paddingLeft = 0;
        for (CodeElement element : all) {
            if (element instanceof LabelTarget target) {
                positions.put(target.label(), position);
            } else if (element instanceof InvokeInstruction call
                    && call.owner().name().equalsString(hook)) {
                elements.removeLast(); // the site's number
                int start = --position;
                positions.replaceAll((_, at) -> Math.min(at, start));
                paddingLeft = 2;
            } else if (paddingLeft > 0) {
                if (((Instruction) element).opcode() == Opcode.NOP) paddingLeft--;
            } else {
                elements.add(element);
                if (element instanceof Instruction) position++;
            }
        }
    }

    private List<String> lines() {
        return elements.stream()
                .filter(element -> !isGuard(element))
                .map(this::describe)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    /** Without its poll, a guard covers nothing. */
    private boolean isGuard(CodeElement element) {
        return element instanceof ExceptionCatch handler
                && at(handler.tryStart()).equals(at(handler.tryEnd()));
    }

    private String describe(CodeElement element) {
        return switch (element) {
            case BranchInstruction branch -> branch.opcode() + at(branch.target());
            case JsrInstruction call -> "jsr" + at(call.target());
            case TableSwitchInstruction table -> describe(table.cases()) + at(table.defaultTarget());
            case LookupSwitchInstruction lookup -> describe(lookup.cases()) + at(lookup.defaultTarget());
            case ExceptionCatch handler ->
                handler.catchType() + at(handler.tryStart(), handler.tryEnd(), handler.handler());
            case LocalVariable variable -> variable.name() + at(variable.startScope(), variable.endScope());
            case LocalVariableType type -> type.signature() + at(type.startScope(), type.endScope());
            case LineNumber line -> "line " + line.line();
            case Instruction instruction -> instruction.toString();
            default -> "";
        };
    }

    private String describe(List<SwitchCase> cases) {
        return cases.stream()
                .map(one -> one.caseValue() + at(one.target()))
                .toList()
                .toString();
    }

    private String at(Label... labels) {
        return Arrays.stream(labels).map(positions::get).toList().toString();
    }
}
