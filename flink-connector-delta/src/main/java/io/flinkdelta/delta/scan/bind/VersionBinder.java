package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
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
 * Binds a query to versions other than the one it was planned on.
 *
 * <p>The DDL's names refer to the columns that had those names at planning. So the other version's columns are first
 * renamed to those names, matched by physical identity. The DDL is then bound to that schema as usual. Columns that the
 * query does not read stay as they were at planning.
 */
@Internal
public final class VersionBinder {
    private final DeltaTable table;
    private final long plannedVersion;

    private final boolean readsCommitTime;
    private final ScanDeclaration declaration;
    private final Struct readColumns;
    private final PhysicalNameTracer tracer;

    public VersionBinder(ScanSpec spec, ScanDeclaration declaration) {
        table = spec.table();
        plannedVersion = spec.snapshot().version();

        readsCommitTime = spec.snapshot().commitTime() != null;
        this.declaration = declaration;
        readColumns = SchemaPruner.of(declaration.schema(), spec.snapshot().binding());
        tracer = new PhysicalNameTracer(table, spec.snapshot(), declaration);
    }

    /** Binds the query for reading a version as a snapshot. */
    public VersionBinding bindSnapshot(DeltaLog log, long version) throws IOException {
        Snapshot snapshot = log.snapshot(version);
        Long time = readsCommitTime ? log.times(snapshot).of(version).toEpochMilli() : null;
        return new VersionBinding(snapshot.metadata().id(), version, time, bind(snapshot, version));
    }

    /** Fails if the version does not fit the DDL. */
    public ColumnBinding bind(Snapshot actual, long version) throws IOException {
        boolean isLater = version > plannedVersion;
        // A later version is matched by physical name only while the table still has column mapping.
        Renaming renaming = new Renaming(!isLater || actual.hasColumnMapping() ? Field::physicalName : Field::name);
        Struct located = isLater ? readColumns : tracer.trace(readColumns, actual);
        Struct schema = renaming.of(declaration.schema(), located, actual.schema());
        Snapshot renamed = new Snapshot(
                version, actual.metadata(), actual.protocol(), schema, actual.partitionColumns(), null, null);
        try {
            return new ColumnBinder(table, renamed, declaration.ddl(), declaration.sources(), declaration.viewRules())
                    .with(declaration.extractions())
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
     * Renames a version's columns to their names at planning. Each method takes the planned type, the part of it that
     * is read, and the version's actual type. A column that is not located stays as planned, so it reads as NULL from
     * an earlier version's files.
     */
    private record Renaming(Function<Field, String> identity) {
        Struct of(Struct planned, Struct read, Struct actual) {
            Map<String, Field> readByName = new HashMap<>();
            read.fields().forEach(field -> readByName.put(field.name(), field));
            NameIndex<Field> actualFields = new NameIndex<>(actual.fields(), identity);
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
            } else if (planned instanceof ArrayOf before
                    && read instanceof ArrayOf part
                    && actual instanceof ArrayOf now) {
                return new ArrayOf(of(before.element(), part.element(), now.element()), now.containsNull());
            } else if (planned instanceof MapOf before && read instanceof MapOf part && actual instanceof MapOf now) {
                return new MapOf(
                        of(before.key(), part.key(), now.key()),
                        of(before.value(), part.value(), now.value()),
                        now.valueContainsNull());
            }
            return actual.is(TypeKind.VOID) ? planned : actual;
        }
    }
}
