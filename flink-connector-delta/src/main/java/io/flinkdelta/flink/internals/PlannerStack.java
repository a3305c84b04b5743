package io.flinkdelta.flink.internals;

import static java.util.stream.Collectors.joining;

import org.jspecify.annotations.Nullable;

/**
 * Reads the call stack to learn which part of Flink's planner is calling. Flink offers no other way to detect that it
 * will drop a clause of a query.
 */
final class PlannerStack {
    private PlannerStack() {}

    /**
     * Returns the name of the innermost class on this thread's stack that is one of the planner's rules, or null if no
     * rule is running.
     */
    static @Nullable String rule() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("onMatch"))
                        .map(StackWalker.StackFrame::getClassName)
                        .findFirst()
                        .orElse(null));
    }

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
