package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prunes a table's schema to the part that a query reads. Schema changes outside that part do not affect the query. */
final class SchemaPruner {
    /** Keyed by physical name. */
    private final Map<String, SchemaPruner> fields = new HashMap<>();

    private boolean isWhole;

    private SchemaPruner() {}

    /** Returns the schema with only the columns and nested fields that the binding reads. */
    static Struct of(Struct schema, ColumnBinding binding) {
        SchemaPruner root = new SchemaPruner();
        root.add(binding.fileColumns());
        binding.partitionColumns().forEach(column -> root.add(Struct.of(column.field())));
        return (Struct) root.prune(schema);
    }

    private void add(ColumnType read) {
        isWhole |= read instanceof Primitive || read instanceof VariantProjection;
        if (!isWhole) {
            for (Field child : read.children()) {
                fields.computeIfAbsent(child.physicalName(), unused -> new SchemaPruner())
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
            SchemaPruner read = fields.get(child.physicalName());
            if (read != null) {
                kept.add(child.withType(read.prune(child.type())));
            }
        }
        return type.withChildren(kept);
    }
}
