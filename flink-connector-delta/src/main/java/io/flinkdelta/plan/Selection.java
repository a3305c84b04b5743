package io.flinkdelta.plan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The part of a type that a projection uses: all of it, or some of a struct's fields. */
final class Selection {
    private final ColumnType type;

    /** By position in the struct, so that the pruned struct keeps its order. */
    private final NavigableMap<Integer, Selection> fields = new TreeMap<>();

    private boolean whole;

    Selection(ColumnType type) {
        this.type = type;
    }

    void add(List<Integer> path) {
        // A void column may be declared as a ROW, and then the path goes on where the type ends.
        if (path.isEmpty() || !(type instanceof Struct struct)) {
            whole = true;
            return;
        }
        fields.computeIfAbsent(
                        path.get(0), at -> new Selection(struct.fields().get(at).type()))
                .add(path.subList(1, path.size()));
    }

    ColumnType pruned() {
        if (whole || !(type instanceof Struct struct)) {
            return type;
        }
        List<Field> kept = new ArrayList<>();
        fields.forEach((at, field) -> kept.add(struct.fields().get(at).withType(field.pruned())));
        return new Struct(kept);
    }

    /** Where an added path leads in the pruned type. */
    List<Integer> translate(List<Integer> path) {
        List<Integer> translated = new ArrayList<>();
        Selection current = this;
        boolean keepsAll = false;
        for (int position : path) {
            if (!(current.type instanceof Struct)) {
                break;
            }
            keepsAll |= current.whole;
            translated.add(
                    keepsAll ? position : current.fields.headMap(position).size());
            current = requireNonNull(current.fields.get(position));
        }
        return translated;
    }
}
