package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.parquet.convert.ConversionFactory;
import io.flinkdelta.format.parquet.convert.ValueConversion;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.variant.shredding.LeafColumn;
import io.flinkdelta.format.variant.shredding.ShreddedNode;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Elements;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Fields;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Invalid;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Scalars;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Typed;
import io.flinkdelta.format.variant.shredding.ShreddedVariant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Parses how a file shreds a Variant column. The parts are recognised by their names, because early writers did not set
 * the VARIANT annotation.
 */
final class ShreddingSchemaParser {
    private static final Primitive BYTES = Primitive.of(TypeKind.BINARY);

    private final ConversionFactory conversions;
    private final Function<SchemaNode, ColumnChunkReader> openLeaf;
    private final RowSelection batch;

    ShreddingSchemaParser(
            ConversionFactory conversions, Function<SchemaNode, ColumnChunkReader> openLeaf, RowSelection batch) {
        this.conversions = conversions;
        this.openLeaf = openLeaf;
        this.batch = batch;
    }

    ShreddedVariant parse(SchemaNode node, SlotLevels slots) {
        LazyGroup group = new LazyGroup(null, node, slots, null, batch);
        SchemaNode metadata = part(node, "metadata");
        ShreddedNode root = parseNode(node, group, false);
        if (metadata == null || root == null) {
            throw UnsupportedException.schemaMismatch(
                    "its column `" + node.path() + "` is not a Variant's metadata and value");
        }
        return new ShreddedVariant(bytes(metadata, group), root);
    }

    /** Returns null if the group has neither {@code value} nor {@code typed_value}. */
    private @Nullable ShreddedNode parseNode(SchemaNode node, LazyGroup group, boolean isField) {
        SchemaNode value = part(node, "value");
        SchemaNode typed = part(node, "typed_value");
        if (value == null && typed == null) {
            return null;
        }
        return new ShreddedNode(
                group, isField, value == null ? null : bytes(value, group), typed == null ? null : typed(typed, group));
    }

    private static @Nullable SchemaNode part(SchemaNode group, String name) {
        return group.children().stream()
                .filter(child ->
                        child.name().equals(name) && child.leaves().findAny().isPresent())
                .findFirst()
                .orElse(null);
    }

    private LeafColumn bytes(SchemaNode leaf, LazyGroup parent) {
        if (!leaf.isLeaf() || leaf.isRepeated()) {
            throw leaf.mismatch("a group or a repeated field", BYTES);
        }
        return column(leaf, BYTES, conversions.between(leaf, BYTES), parent);
    }

    private LeafColumn column(SchemaNode leaf, Primitive type, ValueConversion conversion, LazyGroup parent) {
        return new LazyColumn(new LazyColumn.Stored(leaf, type, conversion), openLeaf, parent, batch);
    }

    private Typed typed(SchemaNode node, LazyGroup parent) {
        Typed typed = null;
        if (!node.isRepeated() && !node.isMap()) {
            typed = node.isLeaf()
                    ? scalars(node, parent)
                    : node.isList() ? elements(node, parent) : fields(node, parent);
        }
        return typed != null
                ? typed
                : new Invalid("its column `" + node.path() + "` has a type that a Variant cannot be shredded into");
    }

    private @Nullable Typed scalars(SchemaNode leaf, LazyGroup parent) {
        ShreddedType type = ShreddedType.of(leaf);
        if (type == null) {
            return null;
        }
        ValueConversion conversion = type.isRaw() ? ValueConversion.NONE : conversions.between(leaf, type.held());
        return new Scalars(
                column(leaf, type.held(), conversion, parent),
                type.type(),
                type.held().scale());
    }

    private @Nullable Typed elements(SchemaNode node, LazyGroup parent) {
        SchemaNode repeated = node.children().get(0);
        if (node.children().size() != 1 || !repeated.isRepeated()) {
            return null;
        }
        // In a legacy list of two levels, the repeated group is the element.
        boolean hasThreeLevels = repeated.children().size() == 1
                && part(repeated, "value") == null
                && part(repeated, "typed_value") == null;
        SchemaNode element = hasThreeLevels ? repeated.children().get(0) : repeated;
        if (hasThreeLevels && element.isRepeated()) {
            return null;
        }
        SlotLevels slots = SlotLevels.of(repeated);
        LazyGroup list = new LazyGroup(parent, node, parent.slots(), slots, batch);
        ShreddedNode child = parseNode(element, new LazyGroup(list, element, slots, null, batch), false);
        return child == null ? null : new Elements(list, child);
    }

    private @Nullable Typed fields(SchemaNode node, LazyGroup parent) {
        LazyGroup object = new LazyGroup(parent, node, parent.slots(), null, batch);
        Map<String, ShreddedNode> fields = new LinkedHashMap<>();
        for (SchemaNode field : node.children()) {
            ShreddedNode child = parseNode(field, new LazyGroup(object, field, parent.slots(), null, batch), true);
            if (child == null || field.isRepeated() || fields.put(field.name(), child) != null) {
                return null;
            }
        }
        return new Fields(object, fields);
    }
}
