package io.flinkdelta.parquet;

import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Names;
import io.flinkdelta.model.UnsupportedException;
import io.flinkdelta.shredding.Faults;
import io.flinkdelta.shredding.StoredVariant;
import io.flinkdelta.shredding.ViewReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Matches requested fields to a file's schema and builds their readers. The legacy layouts of lists
 * and maps follow the backward-compatibility rules in LogicalTypes.md.
 */
final class SchemaMatcher {
    private final Conversions conversions;
    private final Function<SchemaNode, ChunkReader> openLeaf;

    private final VariantLayout variantLayout;
    private final Faults faults;

    /** By their first column. Views of one Variant share its decoded columns. */
    private final Map<Integer, StoredVariant> variants = new HashMap<>();

    private final Set<Integer> fallbacks = new HashSet<>();

    SchemaMatcher(
            Conversions conversions, Function<SchemaNode, ChunkReader> openLeaf, BatchRange batch, Faults faults) {
        this.variantLayout = new VariantLayout(conversions, this::openVariantLeaf, batch);
        this.faults = faults;
        this.conversions = conversions;
        this.openLeaf = openLeaf;
    }

    /** A reader for each field of the struct. */
    List<ColumnReader> fields(Struct wanted, SchemaNode group, Slots slots) {
        Names<SchemaNode> byName = new Names<>(group.children(), SchemaNode::name);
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

    /** Whether any of the readers so far is that of a Variant. */
    boolean hasViews() {
        return !variants.isEmpty();
    }

    /** Whether a leaf is a Variant's {@code value} or {@code metadata}, which its shredded columns may make needless. */
    boolean isFallback(SchemaNode leaf) {
        return fallbacks.contains(leaf.column());
    }

    private ChunkReader openVariantLeaf(SchemaNode leaf) {
        if (!leaf.name().equals("typed_value")) {
            fallbacks.add(leaf.column());
        }
        return openLeaf.apply(leaf);
    }

    private ColumnReader field(ColumnType wanted, SchemaNode node, Slots slots) {
        if (!node.isRepeated()
                || wanted.is(Kind.VOID)
                || node.leaves().findAny().isEmpty()) {
            return value(wanted, node, slots);
        }
        // A bare repeated field is a required list of required elements.
        if (!(wanted instanceof ListOf list)) {
            throw node.mismatch("a repeated field", wanted);
        }
        ColumnReader element = value(list.element(), node, Slots.of(node));
        return group(node, slots, node.definition() - 1, Slots.of(node), List.of(element));
    }

    /** Reads one occurrence of the node, whether or not it repeats. */
    private ColumnReader value(ColumnType wanted, SchemaNode node, Slots slots) {
        if (wanted.is(Kind.VOID)
                || node.isAlwaysNull()
                || node.leaves().findAny().isEmpty()) {
            return ColumnReader.ABSENT;
        }
        if (wanted instanceof View view) {
            StoredVariant stored = variants.computeIfAbsent(node.column(), unused -> variantLayout.parse(node, slots));
            ViewReader reader = new ViewReader(stored, view, faults);
            return reader.isMissing()
                    ? ColumnReader.ABSENT
                    : new VariantReader(reader, (LazyGroup) stored.root().group());
        }
        if (wanted instanceof Primitive primitive && node.isLeaf()) {
            Conversion conversion = conversions.between(node, primitive);
            return new LeafReader(openLeaf.apply(node), slots, primitive, conversion);
        }
        if (wanted instanceof ListOf list && wrapsRepeated(node) && (node.isList() || isKeySet(node))) {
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

    private ColumnReader list(ListOf wanted, SchemaNode node, Slots slots) {
        SchemaNode repeated = node.children().get(0);
        boolean isElement = repeated.children().size() != 1
                || repeated.children().get(0).isRepeated()
                || repeated.name().equals("array")
                || repeated.name().equals(node.name() + "_tuple");
        SchemaNode element = isElement ? repeated : repeated.children().get(0);
        ColumnReader reader = value(wanted.element(), element, Slots.of(repeated));
        return group(node, slots, node.definition(), Slots.of(repeated), List.of(reader));
    }

    private ColumnReader map(MapOf wanted, SchemaNode node, Slots slots) {
        SchemaNode repeated = node.children().get(0);
        List<SchemaNode> entry = repeated.children();
        if (entry.isEmpty() || entry.size() > 2) {
            throw node.mismatch("a map without a key and a value", wanted);
        }
        Slots entries = Slots.of(repeated);
        ColumnReader keys = field(wanted.key(), entry.get(0), entries);
        ColumnReader values = entry.size() == 2 ? field(wanted.value(), entry.get(1), entries) : ColumnReader.ABSENT;
        return group(node, slots, node.definition(), entries, List.of(keys, values));
    }

    private ColumnReader group(
            SchemaNode node, Slots slots, int present, @Nullable Slots elements, List<ColumnReader> children) {
        return new GroupReader(
                slots,
                present,
                elements,
                children,
                () -> openLeaf.apply(node.leaves().findFirst().orElseThrow()));
    }

    /** A map without values, which Arrow reads, and so describes, as a list of its keys. */
    private static boolean isKeySet(SchemaNode node) {
        return node.isMap() && node.children().get(0).children().size() == 1;
    }

    private static boolean wrapsRepeated(SchemaNode node) {
        return node.children().size() == 1 && node.children().get(0).isRepeated();
    }
}
