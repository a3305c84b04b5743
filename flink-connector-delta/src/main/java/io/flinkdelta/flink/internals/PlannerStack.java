package io.flinkdelta.flink.internals;

import static java.util.stream.Collectors.joining;

/**
 * Reads the call stack to learn which part of Flink's planner is calling. Flink offers no other way to detect that it
 * will drop a clause of a query.
 */
final class PlannerStack {
    private PlannerStack() {}

    /**
     * Returns the names of the planner's methods on this thread's stack, the innermost first, each followed by a space.
     */
    static String methods() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getClassName().contains(".calcite.")
                                || frame.getClassName().contains(".table.planner."))
                        .map(frame -> frame.getMethodName() + " ")
                        .collect(joining()));
    }
}
