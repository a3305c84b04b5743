package io.flinkdelta.table;

import static java.util.stream.Collectors.joining;

import org.apache.flink.annotation.Internal;

/** Tells which part of Flink's planner is calling, where Flink drops a clause of a query and offers no other way to know. */
@Internal
public final class PlannerCalls {
    private PlannerCalls() {}

    /** The names of the planner's methods on this thread's stack, the innermost first, each followed by a blank. */
    public static String methods() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getClassName().contains(".calcite.")
                                || frame.getClassName().contains(".table.planner."))
                        .map(frame -> frame.getMethodName() + " ")
                        .collect(joining()));
    }
}
