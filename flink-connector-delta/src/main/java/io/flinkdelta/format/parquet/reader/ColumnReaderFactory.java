package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.parquet.convert.ConversionFactory;
import io.flinkdelta.format.parquet.convert.ValueConversion;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.variant.shredding.ProjectionReader;
import io.flinkdelta.format.variant.shredding.ShreddedVariant;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Matches requested fields to a file's schema and builds their readers. The legacy layouts of lists
 * and maps follow the backward-compatibility rules in LogicalTypes.md.
 */
final class ColumnReaderFactory {
    private final ConversionFactory conversions;
    private final Function<SchemaNode, ColumnChunkReader> openLeaf;

    private final ShreddingSchemaParser variantLayout;
    private final VariantErrorHandler errors;

    /** Keyed by the Variant's first column index, so that all projections of one Variant share its decoded columns. */
    private final Map<Integer, ShreddedVariant> variants = new HashMap<>();

    private final IdentityHashMap<VariantProjection, ShreddedVariant> byProjection = new IdentityHashMap<>();
    private final Set<Integer> fallbacks = new HashSet<>();

    ColumnReaderFactory(
            ConversionFactory conversions,
            Function<SchemaNode, ColumnChunkReader> openLeaf,
            RowSelection batch,
            VariantErrorHandler errors) {
        this.variantLayout = new ShreddingSchemaParser(conversions, this::openVariantLeaf, batch);
        this.errors = errors;
        this.conversions = conversions;
        this.openLeaf = openLeaf;
    }

    /** A reader for each field of the struct. */
    List<ColumnReader> fields(Struct wanted, SchemaNode group, SlotLevels slots) {
        NameIndex<SchemaNode> byName = new NameIndex<>(group.children(), SchemaNode::name);
        Map<Integer, SchemaNode> byId = new HashMap<>();
        for (SchemaNode child : group.children()) {
            if (child.element().isSetField_id()) {
                byId.put(child.element().getField_id(), child);
            }
        }
        List<ColumnReader> readers = new ArrayList<>();
        for (Field field : wanted.fields()) {
            if (field.id() != null && byId.isEmpty() && !group.children().isEmpty()) {
                throw UnsupportedException.schemaMismatch("the table maps columns by id, and the file has no ids");
            }
            SchemaNode node = field.id() != null ? byId.get(field.id()) : byName.find(field.physicalName());
            readers.add(node == null ? ColumnReader.ABSENT : field(field.type(), node, slots));
        }
        return readers;
    }

    /** How the file stores the Variant of each projection so far.  */
    IdentityHashMap<VariantProjection, ShreddedVariant> variants() {
        return byProjection;
    }

    /**
     * Whether a leaf is a Variant's {@code value} or {@code metadata}. Those may not be needed if the shredded columns
     * have every value.
     */
    boolean isFallback(SchemaNode leaf) {
        return fallbacks.contains(leaf.column());
    }

    private ColumnChunkReader openVariantLeaf(SchemaNode leaf) {
        if (!leaf.name().equals("typed_value")) {
            fallbacks.add(leaf.column());
        }
        return openLeaf.apply(leaf);
    }

    private ColumnReader field(ColumnType wanted, SchemaNode node, SlotLevels slots) {
        if (!node.isRepeated()
                || wanted.is(TypeKind.VOID)
                || node.leaves().findAny().isEmpty()) {
            return value(wanted, node, slots);
        }
        // A bare repeated field is a required list of required elements.
        if (!(wanted instanceof ArrayOf list)) {
            throw node.mismatch("a repeated field", wanted);
        }
        ColumnReader element = value(list.element(), node, SlotLevels.of(node));
        return group(node, slots, node.definition() - 1, SlotLevels.of(node), List.of(element));
    }

    /** Reads one occurrence of the node, whether or not it repeats. */
    private ColumnReader value(ColumnType wanted, SchemaNode node, SlotLevels slots) {
        if (wanted.is(TypeKind.VOID)
                || node.isAlwaysNull()
                || node.leaves().findAny().isEmpty()) {
            return ColumnReader.ABSENT;
        }
        if (wanted instanceof VariantProjection projection) {
            ShreddedVariant stored =
                    variants.computeIfAbsent(node.column(), unused -> variantLayout.parse(node, slots));
            byProjection.put(projection, stored);
            ProjectionReader reader = new ProjectionReader(stored, projection, errors);
            return reader.isMissing()
                    ? ColumnReader.ABSENT
                    : new VariantColumnReader(reader, (LazyGroup) stored.root().group());
        }
        if (wanted instanceof Primitive primitive && node.isLeaf()) {
            ValueConversion conversion = conversions.between(node, primitive);
            return new LeafReader(openLeaf.apply(node), slots, primitive, conversion);
        }
        if (wanted instanceof ArrayOf list && wrapsRepeated(node) && (node.isList() || isKeySet(node))) {
            return list(list, node, slots);
        }
        if (wanted instanceof MapOf map && node.isMap() && wrapsRepeated(node)) {
            return map(map, node, slots);
        }
        if (wanted instanceof Struct struct && !node.isLeaf() && !node.isList() && !node.isMap()) {
            return group(node, slots, node.definition(), null, fields(struct, node, slots));
        }
        throw node.mismatch(node.isLeaf() ? "a primitive" : "a group of another kind", wanted);
    }

    private ColumnReader list(ArrayOf wanted, SchemaNode node, SlotLevels slots) {
        SchemaNode repeated = node.children().get(0);
        boolean isElement = repeated.children().size() != 1
                || repeated.children().get(0).isRepeated()
                || repeated.name().equals("array")
                || repeated.name().equals(node.name() + "_tuple");
        SchemaNode element = isElement ? repeated : repeated.children().get(0);
        ColumnReader reader = value(wanted.element(), element, SlotLevels.of(repeated));
        return group(node, slots, node.definition(), SlotLevels.of(repeated), List.of(reader));
    }

    private ColumnReader map(MapOf wanted, SchemaNode node, SlotLevels slots) {
        SchemaNode repeated = node.children().get(0);
        List<SchemaNode> entry = repeated.children();
        if (entry.isEmpty() || entry.size() > 2) {
            throw node.mismatch("a map without a key and a value", wanted);
        }
        SlotLevels entries = SlotLevels.of(repeated);
        ColumnReader keys = field(wanted.key(), entry.get(0), entries);
        ColumnReader values = entry.size() == 2 ? field(wanted.value(), entry.get(1), entries) : ColumnReader.ABSENT;
        return group(node, slots, node.definition(), entries, List.of(keys, values));
    }

    private ColumnReader group(
            SchemaNode node,
            SlotLevels slots,
            int present,
            @Nullable SlotLevels elements,
            List<ColumnReader> children) {
        return new GroupReader(
                slots,
                present,
                elements,
                children,
                () -> openLeaf.apply(node.leaves().findFirst().orElseThrow()));
    }

    /**
     * Whether the node is a map without values. Arrow reads that as a list of the keys, and gives the table that type.
     */
    private static boolean isKeySet(SchemaNode node) {
        return node.isMap() && node.children().get(0).children().size() == 1;
    }

    private static boolean wrapsRepeated(SchemaNode node) {
        return node.children().size() == 1 && node.children().get(0).isRepeated();
    }
}
