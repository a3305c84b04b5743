package io.flinkdelta.flink.source.changelog;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeDuplicator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a changelog. On their way to the sequencer they have two more fields: their version, and their key's hash.
 * With commit columns they have a third: a hash of all their other values.
 *
 * @param fields the produced ones
 * @param key the positions of the primary key, if the query reads all of it, and else of all but the metadata columns
 * @param commitColumns null if the query reads none
 */
@Internal
public record ChangelogLayout(
        List<LogicalType> fields,
        List<Integer> key,
        boolean hasPrimaryKey,
        @Nullable CommitColumns commitColumns) implements Serializable {
    /** In place of a version: the row is of the snapshot, and so waits for nothing. */
    public static final long SNAPSHOT = -1;

    public ChangelogLayout {
        fields = fields.stream().map(type -> type.copy(true)).toList();
        key = List.copyOf(key);
    }

    public InternalTypeInfo<RowData> producedType() {
        return InternalTypeInfo.ofFields(fields.toArray(LogicalType[]::new));
    }

    /** Its fields are named by their positions, so that state outlasts the rename of a nested one. */
    public InternalTypeInfo<RowData> taggedType() {
        return InternalTypeInfo.ofFields(Stream.concat(
                        fields.stream().map(type -> type.accept(new Unnamer())),
                        Stream.of(new BigIntType(), new IntType(), new BigIntType())
                                .limit(tagFields()))
                .toArray(LogicalType[]::new));
    }

    int tagFields() {
        return commitColumns == null ? 2 : 3;
    }

    ChangelogLayout withoutCommitColumns() {
        return new ChangelogLayout(fields, key, hasPrimaryKey, null);
    }

    /** Only a row with commit columns has it. */
    long contentHashOf(RowData tagged) {
        return tagged.getLong(fields.size() + 2);
    }

    long versionOf(RowData tagged) {
        return tagged.getLong(fields.size());
    }

    public KeySelector<RowData, Integer> keyHashSelector() {
        int position = fields.size() + 1;
        return tagged -> tagged.getInt(position);
    }

    RowData.FieldGetter[] getters() {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> RowData.createFieldGetter(fields.get(i), i))
                .toArray(RowData.FieldGetter[]::new);
    }

    private static final class Unnamer extends LogicalTypeDuplicator {
        @Override
        public LogicalType visit(RowType row) {
            return RowType.of(
                    row.isNullable(),
                    row.getChildren().stream().map(type -> type.accept(this)).toArray(LogicalType[]::new));
        }
    }
}
