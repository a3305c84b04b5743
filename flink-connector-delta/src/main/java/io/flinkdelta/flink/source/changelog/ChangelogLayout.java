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
 * The layout of a changelog's rows. On their way to the {@link NetChangesOperator}, rows are tagged with two more
 * fields: their version and their key's hash. With commit columns they get a third, which is a hash of all their other
 * values.
 *
 * @param fields the types of the produced fields
 * @param key the positions of the primary key, if the query reads all of it. Otherwise, the positions of all fields
 *     except the metadata columns
 * @param commitColumns null if the query reads none, and in a diff
 * @param diff null unless the changes are emitted as inserted rows
 */
@Internal
public record ChangelogLayout(
        List<LogicalType> fields,
        List<Integer> key,
        boolean hasPrimaryKey,
        @Nullable CommitColumns commitColumns,
        @Nullable DiffColumns diff)
        implements Serializable {
    /** The version tag of a snapshot's rows, which are emitted at once. */
    public static final long SNAPSHOT = -1;

    public ChangelogLayout {
        fields = fields.stream().map(type -> type.copy(true)).toList();
        key = List.copyOf(key);
    }

    public InternalTypeInfo<RowData> producedType() {
        return InternalTypeInfo.ofFields(
                fields.subList(0, diff == null ? fields.size() : diff.emitted()).toArray(LogicalType[]::new));
    }

    /**
     * Returns the type of a tagged row. Fields are named by position, so that state survives the renaming of a nested
     * field.
     */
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
        return new ChangelogLayout(fields, key, hasPrimaryKey, null, diff);
    }

    /** Only rows with commit columns have a content hash. */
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
