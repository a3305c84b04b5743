package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.types.Field;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A column of the DDL, matched to the table.
 *
 * @param field the top-level table column that holds it
 * @param depth the number of structs between that column and the declared value, each pruned to one field. It is above
 *     0 when {@code fields.<column>.source} goes through structs
 */
record DeclaredColumn(Field field, int depth) {
    /** Converts a path inside the declared value to a path inside {@link #field}. */
    List<Integer> locate(List<Integer> inDeclared) {
        return Stream.concat(Collections.nCopies(depth, 0).stream(), inDeclared.stream())
                .toList();
    }
}
