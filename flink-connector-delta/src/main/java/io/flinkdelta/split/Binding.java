package io.flinkdelta.split;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A query's columns, matched to the physical columns of one version. Types and nullability are
 * those that the query declared.
 *
 * @param fileColumns what is read from data files
 * @param partitionColumns what is taken from the log, in the order of a slice's constants
 * @param outputs where each field of a produced row comes from, and then each input of the filter
 */
@Internal
public record Binding(Struct fileColumns, List<PartitionColumn> partitionColumns, List<Output> outputs)
        implements Serializable {

    public Binding {
        partitionColumns = List.copyOf(partitionColumns);
        outputs = List.copyOf(outputs);
    }

    /**
     * A partition column that the query reads.
     *
     * @param tableType the type in which the log spells its values
     */
    public record PartitionColumn(Field field, Primitive tableType) implements Serializable {
        public Primitive type() {
            return (Primitive) field.type();
        }
    }

    /** The source of one produced field. */
    public sealed interface Output extends Serializable {}

    /** A path of positions into the file columns, through structs and views. */
    public record FromFile(List<Integer> path) implements Output {
        public FromFile {
            path = List.copyOf(path);
        }
    }

    /** A position among the partition columns. */
    public record FromPartition(int position) implements Output {}

    /**
     * A metadata column.
     *
     * @param materialized the file column that overrides a row id or row commit version, if any
     */
    public record FromMetadata(
            MetadataColumn column, @Nullable Integer materialized) implements Output {}

    /** How many rows an aggregated one stands for. */
    public record RowCount() implements Output {}

    /** What a file's partition values tell of an output. */
    public Bounds boundsOf(FromPartition output, List<Constant> partitionValues) {
        return Bounds.exactly(partitionColumns.get(output.position()).type(), partitionValues.get(output.position()));
    }

    /** The fields on the way to an output, and its own. */
    public List<Field> fieldsTo(FromFile output) {
        List<Field> fields = new ArrayList<>();
        ColumnType type = fileColumns;
        for (int position : output.path()) {
            fields.add(type.children().get(position));
            type = type.children().get(position).type();
        }
        return fields;
    }

    /** The produced fields, by name and type. Two bindings with equal ones can serve one job. */
    public List<String> describeOutputs() {
        return outputs.stream().map(this::describe).toList();
    }

    private String describe(Output output) {
        if (output instanceof FromMetadata metadata) {
            return "METADATA " + metadata.column().key();
        }
        if (output instanceof FromPartition partition) {
            Field field = partitionColumns.get(partition.position()).field();
            return field.name() + " " + field.type().describe();
        }
        if (output instanceof RowCount) {
            return "COUNT(*)";
        }
        List<Field> fields = fieldsTo((FromFile) output);
        return fields.stream().map(Field::name).collect(joining(".")) + " "
                + fields.get(fields.size() - 1).type().describe();
    }
}
