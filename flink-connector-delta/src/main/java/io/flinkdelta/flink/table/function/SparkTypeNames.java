package io.flinkdelta.flink.table.function;

import io.flinkdelta.common.error.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.utils.EncodingUtils;

/**
 * Parses the type of {@code VARIANT_GET}, which may have Spark's names or Flink's. It respells Spark's, and leaves the
 * rest to Flink's parser. A bare TIMESTAMP is in both, and is an instant as in Spark. One instance parses one text.
 */
final class SparkTypeNames {
    private static final Pattern TOKEN = Pattern.compile("`(?:[^`]++|``)*+`|'(?:[^']++|'')*+'|\\w++|\\S");

    private static final Map<String, String> IN_FLINK = Map.of(
            "BYTE",
            "TINYINT",
            "SHORT",
            "SMALLINT",
            "LONG",
            "BIGINT",
            "REAL",
            "FLOAT",
            "BINARY",
            "BYTES",
            "STRUCT",
            "ROW",
            "TIMESTAMP",
            "TIMESTAMP_LTZ",
            "TIMESTAMP_NTZ",
            "TIMESTAMP");

    private final Deque<String> tokens;
    private final StringJoiner inFlink = new StringJoiner(" ");

    private SparkTypeNames(String text) {
        tokens =
                TOKEN.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayDeque::new));
    }

    /** Returns a type that is nullable in all its parts. Spark also takes a list of columns, as a struct. */
    static LogicalType parse(String text, ClassLoader classLoader) {
        try {
            return new SparkTypeNames(text).toType(classLoader);
        } catch (ValidationException notOneType) {
            try {
                return new SparkTypeNames("ROW<" + text + ">").toType(classLoader);
            } catch (ValidationException norColumns) {
                throw notOneType;
            }
        }
    }

    private LogicalType toType(ClassLoader classLoader) {
        type(0);
        tokens.forEach(inFlink::add);
        return LogicalTypeParser.parse(inFlink.toString(), classLoader);
    }

    private void type(int depth) {
        if (depth > Limits.TYPE_DEPTH) {
            throw new ValidationException("It is nested over " + Limits.TYPE_DEPTH + " deep.");
        }
        String typed = take();
        String name = typed.toUpperCase(Locale.ROOT);
        boolean isFlinks = !name.equals("TIMESTAMP_NTZ") && (isNext("(") || isNext("WITH") || isNext("WITHOUT"));
        inFlink.add(isFlinks ? typed : IN_FLINK.getOrDefault(name, typed));
        boolean hasFields = name.equals("STRUCT") || name.equals("ROW");
        if (isNext("<") || isNext("(")) {
            inFlink.add(take());
            while (!tokens.isEmpty() && !isNext(">") && !isNext(")")) {
                if (isNext(",")) {
                    inFlink.add(take());
                }
                if (hasFields) {
                    fieldName();
                }
                type(depth + 1);
            }
            inFlink.add(take());
        }
        suffixes();
    }

    private void fieldName() {
        String name = take();
        inFlink.add(name.startsWith("`") ? name : EncodingUtils.escapeIdentifier(name));
        if (isNext(":")) {
            take();
        }
    }

    /** Any part of a Variant may be missing, so NOT NULL is ignored. */
    private void suffixes() {
        while (!tokens.isEmpty() && !isNext(",") && !isNext(">") && !isNext(")")) {
            boolean isIgnored = isNext("NOT") || isNext("COMMENT");
            String word = take();
            if (!isIgnored) {
                inFlink.add(word);
            }
        }
    }

    private boolean isNext(String token) {
        return token.equalsIgnoreCase(tokens.peek());
    }

    private String take() {
        return Objects.requireNonNullElse(tokens.poll(), "");
    }
}
