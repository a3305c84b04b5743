package io.flinkdelta.plan;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Names;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Declaration;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.storage.DeltaTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;

/**
 * Binds a query to other versions than the one it was planned on.
 *
 * <p>The DDL's names mean the columns that they meant at planning. So another version's schema is first given those
 * names, by the columns' physical identity, and the DDL is then matched against it as usual. Columns that the query
 * does not read stay as they were at planning.
 */
@Internal
public final class Rebinder {
    private final DeltaTable table;
    private final long plannedVersion;

    private final boolean readsCommitTime;
    private final Declaration declaration;
    private final Struct readColumns;
    private final ColumnTracer tracer;

    public Rebinder(ScanSpec spec, Declaration declaration) {
        table = spec.table();
        plannedVersion = spec.snapshot().version();

        readsCommitTime = spec.snapshot().commitTime() != null;
        this.declaration = declaration;
        readColumns = ReadFields.of(declaration.schema(), spec.snapshot().binding());
        tracer = new ColumnTracer(table, spec.snapshot(), declaration);
    }

    /** For reading all of a version's rows. */
    public BoundVersion bindSnapshot(DeltaLog log, long version) throws IOException {
        Snapshot snapshot = log.snapshot(version);
        Long time = readsCommitTime ? log.times(snapshot).of(version).toEpochMilli() : null;
        return new BoundVersion(snapshot.metadata().id(), version, time, bind(snapshot, version));
    }

    /** Fails if the version does not fit the DDL. */
    public Binding bind(Snapshot actual, long version) throws IOException {
        boolean isLater = version > plannedVersion;
        // Physical names last for as long as column mapping does.
        Renaming renaming = new Renaming(!isLater || actual.mapsColumns() ? Field::physicalName : Field::name);
        Struct located = isLater ? readColumns : tracer.trace(readColumns, actual);
        Struct schema = renaming.of(declaration.schema(), located, actual.schema());
        Snapshot renamed = new Snapshot(
                version, actual.metadata(), actual.protocol(), schema, actual.partitionColumns(), null, null);
        try {
            return new Binder(table, renamed, declaration.ddl(), declaration.sources())
                    .bind(declaration.projection(), declaration.metadata(), declaration.filterInputs());
        } catch (DeltaReadException e) {
            String advice = isLater
                    ? "A column that was dropped and added again is another column. Restore the job with a DDL that fits."
                    : "Or start at a later version.";
            throw table.error(
                    "The schema of version %d differs from that of version %d, which the query was planned on. %s %s"
                            .formatted(version, plannedVersion, e.problem(), advice));
        }
    }

    /**
     * Gives a version's columns their names at planning. Its methods take a type as planned, the part of it that is read, and the
     * version's own type.
     * A column that is not located stays as planned, so it is NULL in the files of an earlier version.
     */
    private record Renaming(Function<Field, String> identity) {
        Struct of(Struct planned, Struct read, Struct actual) {
            Map<String, Field> readByName = new HashMap<>();
            read.fields().forEach(field -> readByName.put(field.name(), field));
            Names<Field> actualFields = new Names<>(actual.fields(), identity);
            Set<String> physicalNames = new HashSet<>();
            actual.fields()
                    .forEach(field -> physicalNames.add(field.physicalName().toLowerCase(Locale.ROOT)));
            List<Field> fields = new ArrayList<>();
            for (Field field : planned.fields()) {
                Field wanted = readByName.get(field.name());
                Field found = wanted == null ? null : actualFields.find(identity.apply(wanted));
                if (wanted != null && found != null) {
                    ColumnType type = of(field.type(), wanted.type(), found.type());
                    fields.add(new Field(field.name(), found.physicalName(), found.id(), type, found.nullable()));
                } else if (wanted == null) {
                    // A table that was replaced may have used the same id or physical name for another column.
                    boolean isTaken =
                            physicalNames.contains(field.physicalName().toLowerCase(Locale.ROOT));
                    fields.add(new Field(
                            field.name(),
                            field.physicalName() + (isTaken ? "\0" : ""),
                            null,
                            field.type(),
                            field.nullable()));
                }
            }
            return new Struct(fields);
        }

        private ColumnType of(ColumnType planned, ColumnType read, ColumnType actual) {
            if (planned instanceof Struct before && read instanceof Struct part && actual instanceof Struct now) {
                return of(before, part, now);
            } else if (planned instanceof ListOf before
                    && read instanceof ListOf part
                    && actual instanceof ListOf now) {
                return new ListOf(of(before.element(), part.element(), now.element()), now.containsNull());
            } else if (planned instanceof MapOf before && read instanceof MapOf part && actual instanceof MapOf now) {
                return new MapOf(
                        of(before.key(), part.key(), now.key()),
                        of(before.value(), part.value(), now.value()),
                        now.valueContainsNull());
            }
            return actual.is(Kind.VOID) ? planned : actual;
        }
    }
}
