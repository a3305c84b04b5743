package io.flinkdelta.delta.scan.bind;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The part of a type that a projection uses: the whole type, or some fields of a struct or a Variant projection. */
final class ProjectionTree {
    private final ColumnType type;

    /** Sorted by position, so that the pruned struct keeps the order of its fields. */
    private final NavigableMap<Integer, ProjectionTree> fields = new TreeMap<>();

    private int[] kept = new int[0];
    private boolean whole;

    ProjectionTree(ColumnType type) {
        this.type = type;
    }

    void add(List<Integer> path) {
        // A void column may be declared as a ROW, so a path can be longer than the type is deep.
        if (path.isEmpty() || type.children().isEmpty()) {
            whole = true;
            return;
        }
        fields.computeIfAbsent(
                        path.get(0),
                        at -> new ProjectionTree(type.children().get(at).type()))
                .add(path.subList(1, path.size()));
    }

    ColumnType pruned() {
        if (whole) {
            return type;
        }
        List<Field> used = new ArrayList<>();
        fields.forEach((at, field) -> used.add(type.children().get(at).withType(field.pruned())));
        return type instanceof VariantProjection projection ? projection.withType(new Struct(used)) : new Struct(used);
    }

    /** Converts an added path to the corresponding path in the pruned type. */
    List<Integer> translate(List<Integer> path) {
        List<Integer> translated = new ArrayList<>();
        ProjectionTree current = this;
        boolean keepsAll = false;
        for (int position : path) {
            if (current.type.children().isEmpty()) {
                break;
            }
            keepsAll |= current.whole;
            translated.add(keepsAll ? position : current.placeOf(position));
            current = requireNonNull(current.fields.get(position));
        }
        return translated;
    }

    /** Returns a field's position among the kept fields. */
    private int placeOf(int position) {
        if (kept.length != fields.size()) {
            kept = fields.keySet().stream().mapToInt(Integer::intValue).toArray();
        }
        return Arrays.binarySearch(kept, position);
    }
}
