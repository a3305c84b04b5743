package io.flinkdelta.plan;

import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Field;
import io.flinkdelta.split.Binding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The part of a table's schema that a query reads. Changes to any other part do not concern the query. */
final class ReadFields {
    /** By physical name. */
    private final Map<String, ReadFields> fields = new HashMap<>();

    private boolean isWhole;

    private ReadFields() {}

    /** Returns the schema with only the columns and nested fields that the binding reads. */
    static Struct of(Struct schema, Binding binding) {
        ReadFields root = new ReadFields();
        root.add(binding.fileColumns());
        binding.partitionColumns().forEach(column -> root.add(Struct.of(column.field())));
        return (Struct) root.prune(schema);
    }

    private void add(ColumnType read) {
        isWhole |= read instanceof Primitive || read instanceof View;
        if (!isWhole) {
            for (Field child : read.children()) {
                fields.computeIfAbsent(child.physicalName(), unused -> new ReadFields())
                        .add(child.type());
            }
        }
    }

    private ColumnType prune(ColumnType type) {
        if (isWhole) {
            return type;
        }
        List<Field> kept = new ArrayList<>();
        for (Field child : type.children()) {
            ReadFields read = fields.get(child.physicalName());
            if (read != null) {
                kept.add(child.withType(read.prune(child.type())));
            }
        }
        if (type instanceof ListOf list) {
            return new ListOf(kept.get(0).type(), list.containsNull());
        } else if (type instanceof MapOf map) {
            return new MapOf(kept.get(0).type(), kept.get(1).type(), map.valueContainsNull());
        }
        return new Struct(kept);
    }
}
