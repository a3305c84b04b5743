package io.flinkdelta.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;

import io.flinkdelta.split.FilterIdentity;
import io.flinkdelta.split.Request;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.openhft.hashing.LongHashFunction;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;

/** Works out what a restored job's filter is compared by. */
final class FilterIdentities {
    private static final int LONGEST_TEXT = 1000;

    private FilterIdentities() {}

    /** Columns count by the order in which they appear, so that one may be renamed. A restore compares the columns on their own. */
    static FilterIdentity of(PushedFilters filters, ZoneId zone, long limit) {
        List<String> texts = new ArrayList<>();
        List<String> tokens = new ArrayList<>();
        Map<String, Integer> columns = new HashMap<>();
        for (ResolvedExpression condition : filters.accepted()) {
            Calls.nodes(condition).forEach(node -> tokens.add(token(node, columns)));
            texts.add(text(condition));
        }
        // Only a condition that is more than comparisons with literals can depend on the session's zone.
        if (!filters.filter().condition().equals(filters.filter().predicate())) {
            tokens.add(zone.normalized().getId());
            texts.add("in the time zone " + zone);
        }
        if (limit != Request.NO_LIMIT) {
            tokens.add("LIMIT " + limit);
            texts.add("LIMIT " + limit);
        }
        String text = String.join(", ", texts);
        return tokens.isEmpty()
                ? FilterIdentity.NONE
                : new FilterIdentity(
                        LongHashFunction.xx()
                                .hashBytes(String.join("\0", tokens).getBytes(UTF_8)),
                        text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text);
    }

    private static String token(ResolvedExpression node, Map<String, Integer> columns) {
        if (Calls.isColumn(node)) {
            return "$" + columns.computeIfAbsent(node.asSummaryString(), unused -> columns.size());
        }
        return node instanceof CallExpression call
                ? call.getFunctionName() + "/" + call.getResolvedChildren().size()
                : node.asSummaryString();
    }

    /** A long IN list is a deep chain of ORs, which Flink would print by recursion. */
    private static String text(ResolvedExpression condition) {
        return Calls.isJunction(condition)
                ? Calls.parts(condition).stream()
                        .map(FilterIdentities::text)
                        .collect(joining(Calls.is(condition, AND) ? " AND " : " OR ", "(", ")"))
                : condition.asSummaryString();
    }
}
