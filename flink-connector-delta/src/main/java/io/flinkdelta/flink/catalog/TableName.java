package io.flinkdelta.flink.catalog;

import io.flinkdelta.flink.catalog.system.SystemTable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a name such as {@code orders@v3$files}.
 *
 * @param table a folder's name or a path
 */
record TableName(
        String table, @Nullable Long version, @Nullable SystemTable system) {
    private static final Pattern SUFFIXES =
            Pattern.compile("(.+?)(?:@[vV](\\d{1,18}))?(?:\\$((?i:history|files|details)))?", Pattern.DOTALL);

    /**
     * Returns the possible meanings of a name. The literal name is always one of them, because a folder's name may
     * contain {@code @} or {@code $}.
     */
    static List<TableName> interpretations(String name) {
        TableName literal = new TableName(name, null, null);
        Matcher parts = SUFFIXES.matcher(name);
        if (!parts.matches() || parts.group(1).equals(name)) {
            return List.of(literal);
        }
        String version = parts.group(2);
        String system = parts.group(3);
        return List.of(
                literal,
                new TableName(
                        parts.group(1),
                        version == null ? null : Long.valueOf(version),
                        system == null ? null : SystemTable.withKey(system)));
    }

    /** Returns this name with the given version. */
    String at(long other) {
        return table + "@v" + other + (system == null ? "" : "$" + system.key());
    }
}
