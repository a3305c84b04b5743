package io.flinkdelta.flink.internals;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.FlinkVersion;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectPath;

/**
 * Allows {@code FOR SYSTEM_TIME AS OF} only where Flink is known to keep the time. If the table has an alias, as it has
 * in every view, Flink validates the query against the table of that time, and then silently plans it on the newest.
 *
 * <p>The catalog is not told, but an alias adds a call to the validator's stack. Any stack or version of Flink that is
 * not known to be safe is refused.
 */
@Internal
public final class TimeTravelGuard {

    private static final Pattern FIRST_STEP = Pattern.compile("\\b(validateImpl|convertIdentifier) ");
    private static final String VALIDATING = "validateImpl validate validateNamespace validateQuery validateFrom ";
    private static final List<String> KEEPING_THE_TIME = List.of(
            VALIDATING + "validateSelect ", VALIDATING + "validateJoin ", "convertIdentifier convertTemporalTable ");

    private TimeTravelGuard() {}

    /**
     * Fails unless Flink will keep the time. {@code versioned} is the table's name with its version at that time, which
     * the error suggests.
     */
    public static void check(ObjectPath table, String versioned) {
        check(table, versioned, FlinkVersion.current().toString(), PlannerStack.methods());
    }

    public static void check(ObjectPath table, String versioned, String flinkVersion, String callers) {
        Matcher first = FIRST_STEP.matcher(callers);
        String steps = first.find() ? callers.substring(first.start()) : "";
        // If no planner method is on the stack, a program is calling the catalog directly.
        if (FlinkVersionCheck.TESTED.contains(flinkVersion)
                && (callers.isEmpty() || KEEPING_THE_TIME.stream().anyMatch(steps::startsWith))) {
            return;
        }
        String cause = steps.startsWith(VALIDATING + "validateFrom ")
                ? "Flink ignores the time in FOR SYSTEM_TIME AS OF if the table has an alias or is in a view, and would"
                : "Flink %s is not known to keep the time in FOR SYSTEM_TIME AS OF in this query, and might"
                        .formatted(flinkVersion);
        throw new ValidationException("%s read the newest version of %s. Leave the clause out, and name the table `%s`."
                .formatted(cause, table, versioned));
    }
}
