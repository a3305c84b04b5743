package io.flinkdelta.benchmark;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.VariantPath;
import java.nio.file.Path;

/** The ways to store the events. Each has one file. */
public enum Layout {
    /** A column for each field. */
    PLAIN,
    /** A Variant column, with each field shredded in the type that its plain column has. */
    SHREDDED,
    UNSHREDDED;

    /** The system property that names the folder of the files. */
    static final String FOLDER = "benchmark.files";

    Path file() {
        return Path.of(System.getProperty(FOLDER), name() + ".parquet");
    }

    /** What the planner binds for a field of the events. */
    Field column(String name) {
        Primitive type = Events.typeOf(name);
        return this == PLAIN
                ? Field.of(name, type)
                : Field.of("v", new VariantProjection("v", VariantPath.ROOT.then(new VariantPath.Key(name)), type));
    }
}
