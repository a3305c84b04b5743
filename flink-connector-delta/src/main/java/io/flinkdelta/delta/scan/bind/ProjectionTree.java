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

/** The part of a type that a projection uses: all of it, or some fields of a struct or of a view. */
final class ProjectionTree {
    private final ColumnType type;

    /** By position in the struct, so that the pruned struct keeps its order. */
    private final NavigableMap<Integer, ProjectionTree> fields = new TreeMap<>();

    private int[] kept = new int[0];
    private boolean whole;

    ProjectionTree(ColumnType type) {
        this.type = type;
    }

    void add(List<Integer> path) {
        // A void column may be declared as a ROW, and then the path goes on where the type ends.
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

    /** Where an added path leads in the pruned type. */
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

    /** Among the fields that are kept. */
    private int placeOf(int position) {
        if (kept.length != fields.size()) {
            kept = fields.keySet().stream().mapToInt(Integer::intValue).toArray();
        }
        return Arrays.binarySearch(kept, position);
    }
}
