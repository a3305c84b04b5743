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
 * @param isTyped whether the name ends in {@code $typed}, which declares the Variant columns as inferred views
 */
record TableName(
        String table, @Nullable Long version, @Nullable SystemTable system, boolean isTyped) {
    private static final String TYPED = "typed";
    private static final Pattern SUFFIXES = Pattern.compile(
            "(.+?)(?:@[vV](\\d{1,18}))?(?:\\$((?i:history|files|partitions|details|typed)))?", Pattern.DOTALL);

    /**
     * Returns the possible meanings of a name. The literal name is always one of them, because a folder's name may
     * contain {@code @} or {@code $}.
     */
    static List<TableName> interpretations(String name) {
        TableName literal = new TableName(name, null, null, false);
        Matcher parts = SUFFIXES.matcher(name);
        if (!parts.matches() || parts.group(1).equals(name)) {
            return List.of(literal);
        }
        String version = parts.group(2);
        String suffix = parts.group(3);
        boolean isTyped = TYPED.equalsIgnoreCase(suffix);
        return List.of(
                literal,
                new TableName(
                        parts.group(1),
                        version == null ? null : Long.valueOf(version),
                        suffix == null || isTyped ? null : SystemTable.withKey(suffix),
                        isTyped));
    }

    static boolean mayBeTyped(String name) {
        return interpretations(name).stream().anyMatch(TableName::isTyped);
    }

    /** Returns this name with the given version. */
    String at(long other) {
        return table + "@v" + other + (isTyped ? "$" + TYPED : system == null ? "" : "$" + system.key());
    }
}
