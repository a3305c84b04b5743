package io.flinkdelta.delta.scan.spec;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A query's columns, matched to the physical columns of one version. The types and their nullability are those that the
 * query declared.
 *
 * @param fileColumns the columns to read from data files
 * @param partitionColumns the columns to take from the log, in the order of a file's partition values
 * @param outputs the source of each field of the produced row, followed by the source of each filter input
 */
@Internal
public record ColumnBinding(Struct fileColumns, List<PartitionColumn> partitionColumns, List<Output> outputs)
        implements Serializable {

    public ColumnBinding {
        partitionColumns = List.copyOf(partitionColumns);
        outputs = List.copyOf(outputs);
    }

    /**
     * A partition column that the query reads.
     *
     * @param tableType the type in which the log spells its values
     * @param keepsEmptyString whether an empty value is an empty string and not NULL, as in a string column that the
     *     table declares NOT NULL
     */
    public record PartitionColumn(Field field, Primitive tableType, boolean keepsEmptyString) implements Serializable {
        public PartitionColumn(Field field, Primitive tableType) {
            this(field, tableType, false);
        }

        /**
         * {@code field} is the column as the query reads it, and {@code inTable} is the column in the table's schema.
         */
        public static PartitionColumn of(Field field, Field inTable) {
            return new PartitionColumn(
                    field, (Primitive) inTable.type(), inTable.type().is(TypeKind.STRING) && !inTable.nullable());
        }

        /** Whether the protocol defines partition values for a column's type. */
        public static boolean hasValues(Field partitionColumn) {
            return partitionColumn.type() instanceof Primitive type && !type.is(TypeKind.VARIANT);
        }

        public Primitive type() {
            return (Primitive) field.type();
        }
    }

    /** The source of one produced field. */
    public sealed interface Output extends Serializable {}

    /**
     * A field from the data file. The path has positions into the file columns, through structs and Variant
     * projections.
     */
    public record FromFile(List<Integer> path) implements Output {
        public FromFile {
            path = List.copyOf(path);
        }
    }

    /** A partition value. The position is among the binding's partition columns. */
    public record FromPartition(int position) implements Output {}

    /**
     * A metadata column.
     *
     * @param materialized the position of the file column that overrides a row id, a row commit version or a change
     *     type, if any
     */
    public record FromMetadata(
            MetadataColumn column, @Nullable Integer materialized) implements Output {}

    /** The number of rows that an aggregated row represents. */
    public record RowCount() implements Output {}

    /** Returns the exact bounds of a partition column in one file. */
    public ColumnBounds boundsOf(FromPartition output, List<Constant> partitionValues) {
        return ColumnBounds.exactly(
                partitionColumns.get(output.position()).type(), partitionValues.get(output.position()));
    }

    /** Returns the fields on the path to an output, ending with the output's own field. */
    public List<Field> fieldsTo(FromFile output) {
        List<Field> fields = new ArrayList<>();
        ColumnType type = fileColumns;
        for (int position : output.path()) {
            fields.add(type.children().get(position));
            type = type.children().get(position).type();
        }
        return fields;
    }

    /** Returns the binding for change files, which has {@code _change_type} as its last file column. */
    public ColumnBinding forChangeFiles() {
        List<Field> columns = new ArrayList<>(fileColumns.fields());
        Output changeType = new FromMetadata(MetadataColumn.CHANGE_TYPE, columns.size());
        columns.add(Field.of("_change_type", TypeKind.STRING));
        return new ColumnBinding(
                new Struct(columns),
                partitionColumns,
                outputs.stream()
                        .map(output ->
                                output.equals(new FromMetadata(MetadataColumn.CHANGE_TYPE, null)) ? changeType : output)
                        .toList());
    }

    /** Describes the outputs by name and type. One job can use any bindings whose descriptions are equal. */
    public List<String> describeOutputs() {
        return outputs.stream()
                .map(output -> describe(output, Field::name, ColumnType::describe))
                .toList();
    }

    /**
     * Describes the outputs by physical name and type. Physical names survive a rename, and distinguish a column from
     * its replacement.
     */
    public List<String> outputIdentities() {
        return outputs.stream()
                .map(output -> describe(output, Field::physicalName, ColumnBinding::identify))
                .toList();
    }

    private static String identify(ColumnType type) {
        return type instanceof Primitive || type instanceof ColumnType.VariantProjection
                ? type.describe()
                : type.children().stream()
                        .map(field -> field.physicalName() + ":" + identify(field.type()))
                        .collect(joining(",", "<", ">"));
    }

    private String describe(Output output, Function<Field, String> name, Function<ColumnType, String> type) {
        if (output instanceof FromMetadata metadata) {
            return "METADATA " + metadata.column().key();
        }
        if (output instanceof RowCount) {
            return "COUNT(*)";
        }
        List<Field> fields = output instanceof FromPartition partition
                ? List.of(partitionColumns.get(partition.position()).field())
                : fieldsTo((FromFile) output);
        return fields.stream().map(name).collect(joining(".")) + " "
                + type.apply(fields.get(fields.size() - 1).type());
    }
}
