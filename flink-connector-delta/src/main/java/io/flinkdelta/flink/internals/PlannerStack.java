package io.flinkdelta.flink.internals;

import static java.util.stream.Collectors.joining;

/** Tells which part of Flink's planner is calling, where Flink drops a clause of a query and offers no other way to know. */
final class PlannerStack {
    private PlannerStack() {}

    /** The names of the planner's methods on this thread's stack, the innermost first, each followed by a blank. */
    static String methods() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getClassName().contains(".calcite.")
                                || frame.getClassName().contains(".table.planner."))
                        .map(frame -> frame.getMethodName() + " ")
                        .collect(joining()));
    }
}
