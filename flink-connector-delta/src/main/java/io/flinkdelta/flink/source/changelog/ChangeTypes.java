package io.flinkdelta.flink.source.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.flink.table.data.StringData;
import org.apache.flink.types.RowKind;

/** The values of the metadata column {@code change-type}. */
final class ChangeTypes {
    private static final Map<RowKind, StringData> BY_KIND = Map.of(
            RowKind.INSERT,
            StringData.fromBytes("insert".getBytes(UTF_8)),
            RowKind.DELETE,
            StringData.fromBytes("delete".getBytes(UTF_8)),
            RowKind.UPDATE_BEFORE,
            StringData.fromBytes("update_preimage".getBytes(UTF_8)),
            RowKind.UPDATE_AFTER,
            StringData.fromBytes("update_postimage".getBytes(UTF_8)));

    private ChangeTypes() {}

    static StringData of(RowKind kind) {
        return requireNonNull(BY_KIND.get(kind));
    }
}
