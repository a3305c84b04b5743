package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.types.Field;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A column of the DDL, matched to the table.
 *
 * @param field the table's column that holds it
 * @param depth how many structs lie between that and the declared value, each pruned to its one field.
 *     There are some when {@code fields.<column>.source} goes through structs.
 */
record DeclaredColumn(Field field, int depth) {
    /** Where a field of the declared value is, from {@link #field}. */
    List<Integer> locate(List<Integer> inDeclared) {
        return Stream.concat(Collections.nCopies(depth, 0).stream(), inDeclared.stream())
                .toList();
    }
}
