package io.flinkdelta.flink.table.pushdown;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;

import io.flinkdelta.delta.scan.spec.FilterFingerprint;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.openhft.hashing.LongHashFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;

/** Computes the fingerprint by which a restored job's filter is compared with the stored one. */
@Internal
public final class FilterFingerprints {
    private static final int MAX_TEXT_LENGTH = 1000;

    private FilterFingerprints() {}

    /**
     * Columns are numbered in order of appearance, so that a renamed column keeps the fingerprint. A restore compares
     * the columns separately.
     */
    public static FilterFingerprint of(PushedFilters filters, ZoneId zone, long limit) {
        List<String> texts = new ArrayList<>();
        List<String> tokens = new ArrayList<>();
        Map<String, Integer> columns = new HashMap<>();
        for (ResolvedExpression condition : filters.accepted()) {
            ExpressionTrees.descendants(condition).forEach(node -> tokens.add(token(node, columns)));
            texts.add(text(condition));
        }
        // A condition can depend on the session's zone only if it is more than comparisons with literals.
        if (!filters.filter().condition().equals(filters.filter().predicate())) {
            tokens.add(zone.normalized().getId());
            texts.add("in the time zone " + zone);
        }
        if (limit != ScanPushdowns.NO_LIMIT) {
            tokens.add("LIMIT " + limit);
            texts.add("LIMIT " + limit);
        }
        String text = String.join(", ", texts);
        return tokens.isEmpty()
                ? FilterFingerprint.NONE
                : new FilterFingerprint(
                        LongHashFunction.xx()
                                .hashBytes(String.join("\0", tokens).getBytes(UTF_8)),
                        text.length() > MAX_TEXT_LENGTH ? text.substring(0, MAX_TEXT_LENGTH) + "..." : text);
    }

    private static String token(ResolvedExpression node, Map<String, Integer> columns) {
        if (ExpressionTrees.isColumn(node)) {
            return "$" + columns.computeIfAbsent(node.asSummaryString(), unused -> columns.size());
        }
        return node instanceof CallExpression call
                ? call.getFunctionName() + "/" + call.getResolvedChildren().size()
                : node.asSummaryString();
    }

    /** A long IN list is a deep chain of ORs, which Flink would print by recursion. */
    private static String text(ResolvedExpression condition) {
        return ExpressionTrees.isAndOr(condition)
                ? ExpressionTrees.operands(condition).stream()
                        .map(FilterFingerprints::text)
                        .collect(joining(ExpressionTrees.is(condition, AND) ? " AND " : " OR ", "(", ")"))
                : condition.asSummaryString();
    }
}
