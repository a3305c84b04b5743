package io.flinkdelta.services.unity;

import java.io.Serializable;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/** The three parts of a table's name in Unity Catalog. */
@Internal
public record UnityTableName(String catalog, String schema, String table) implements Serializable {
    /** Whether Unity allows the name for a catalog, a schema or a table. Others would change the meaning of a URL. */
    public static boolean isValidPart(String name) {
        return name.matches("[^./\\s\\p{Cntrl}]+");
    }

    public boolean isValid() {
        return Stream.of(catalog, schema, table).allMatch(UnityTableName::isValidPart);
    }

    @Override
    public String toString() {
        return catalog + "." + schema + "." + table;
    }
}
