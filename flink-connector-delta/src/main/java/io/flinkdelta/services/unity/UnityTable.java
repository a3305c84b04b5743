package io.flinkdelta.services.unity;

import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.RequestRunner;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.delta.table.CommitCatalog;
import io.flinkdelta.delta.table.CommitCatalog.RatifiedCommits;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.LogFileNames;
import io.flinkdelta.services.storage.ObjectStoreFileIO;
import io.flinkdelta.services.storage.StoreEndpoints;
import io.flinkdelta.services.unity.UnityApi.Request;
import io.flinkdelta.services.unity.UnityApi.Response;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One table of Unity Catalog, as a job asks for its commits and its credentials. Each call prefers the Delta API, and
 * falls back to the older one. Each fails if the name no longer stands for this table.
 */
@Internal
public record UnityTable(UnityApi api, UnityTableName name, String id, Location root) implements CommitCatalog {
    /**
     * Finds a table by its name.
     *
     * @param ambient reads with the credentials that the job has by itself
     * @param vending the endpoints and retries for the catalog's credentials, or null to ask for none
     */
    public static DeltaTable open(UnityApi api, UnityTableName name, FileIO ambient, @Nullable Vending vending)
            throws IOException {
        UnityTableInfo info = new UnityClient(api)
                .findTable(name)
                .orElseThrow(() -> new ServiceException(
                        ServiceException.Kind.FINAL,
                        "%s has no table %s. Check all three parts of the name.".formatted(api.server(), name)));
        UnityTable table = new UnityTable(api, name, info.id(), info.root());
        FileIO io = vending != null && StoreEndpoints.isObjectStore(info.root())
                ? new ObjectStoreFileIO(new VendedStores(table, vending.endpoints()), vending.requests())
                : ambient;
        DeltaTable opened = DeltaTable.atPath(info.root(), io).withName(name.toString());
        return info.isCatalogManaged() ? opened.managedBy(table) : opened;
    }

    /** How a table is read with the credentials that the catalog vends. */
    public record Vending(StoreEndpoints endpoints, RequestRunner requests) {}

    @Override
    public RatifiedCommits ratifiedCommits() throws IOException {
        Request request = deltaRequest("the commits of the table " + name, "", "");
        JsonNode loaded = sendIfSupported(request);
        if (request == null || loaded == null) {
            return olderCommits();
        }
        checkId(loaded.at("/metadata/table-uuid").asText(""));
        Map<Long, FileInfo> staged = new HashMap<>();
        addCommits(request, loaded, "-", staged);
        JsonNode newest = loaded.path("latest-table-version");
        if (!newest.isIntegralNumber() && loaded.at("/metadata/properties").has("delta.feature.catalogManaged")) {
            throw api.malformed(request, "no newest version");
        }
        return ratified(newest.asLong(-1), staged);
    }

    /** This call may give the commits in pages. It is a GET with a body. */
    private RatifiedCommits olderCommits() throws IOException {
        TreeMap<Long, FileInfo> staged = new TreeMap<>();
        for (long start = 0; ; start = staged.lastKey() + 1) {
            Request request = new Request(
                    "the commits of the table " + name,
                    "GET",
                    "/delta/preview/commits",
                    Map.of("table_id", id, "table_uri", root.toUriString(), "start_version", start));
            Response response = api.send(request);
            if (!response.isSuccess()) {
                // A server denies an id that it does not know, so the name must tell whether the table is gone.
                checkName();
            }
            JsonNode page = api.body(request, response).orElseThrow(this::dropped);
            JsonNode newest = page.path("latest_table_version");
            if (!newest.isIntegralNumber()) {
                throw api.malformed(request, "no newest version");
            }
            addCommits(request, page, "_", staged);
            if (staged.ceilingKey(start) == null || staged.lastKey() >= newest.asLong()) {
                return ratified(newest.asLong(), staged);
            }
        }
    }

    /** A server says -1 until it has ratified a commit of the table. */
    private static RatifiedCommits ratified(long newest, Map<Long, FileInfo> staged) {
        return new RatifiedCommits(newest < 0 ? null : newest, staged);
    }

    /** The two APIs differ in the separator within their field names. */
    private void addCommits(Request request, JsonNode answer, String separator, Map<Long, FileInfo> staged)
            throws ServiceException {
        for (JsonNode commit : answer.path("commits")) {
            long version = commit.path("version").asLong(-1);
            String file = commit.path("file" + separator + "name").asText("");
            long size = commit.path("file" + separator + "size").asLong(0);
            if (version < 0 || size <= 0 || !file.matches("[^/]+\\.json")) {
                throw api.malformed(request, "a commit that lacks its version, file name or size");
            }
            long time = commit.path(String.join(separator, "file", "modification", "timestamp"))
                    .asLong(0);
            staged.put(version, new FileInfo(LogFileNames.STAGED_COMMITS + "/" + file, size, time));
        }
    }

    /** Asks for credentials that read this table. It also notices a row filter that the table has gained. */
    List<VendedCredential> credentials(StoreEndpoints endpoints) throws IOException {
        checkName();
        String subject = "the credentials of the table " + name;
        JsonNode vended = sendIfSupported(deltaRequest(subject, "/credentials", "?operation=READ"));
        if (vended != null) {
            return VendedCredential.ofDeltaApi(vended, endpoints);
        }
        return VendedCredential.ofOlderApi(
                root, api.find(tableCredentials(subject, id)).orElseThrow(this::dropped), endpoints);
    }

    /**
     * Asks for credentials that read a folder of another table, as a shallow clone needs.
     *
     * @param originId the other table's id, if its folder shows that
     */
    List<VendedCredential> originCredentials(Location folder, @Nullable String originId, StoreEndpoints endpoints)
            throws IOException {
        String subject = "the credentials of %s, where the table %s has files".formatted(folder, name);
        Request request = originId != null
                ? tableCredentials(subject, originId)
                : new Request(
                        subject,
                        "POST",
                        "/temporary-path-credentials",
                        Map.of("url", folder.toUriString(), "operation", "PATH_READ"));
        JsonNode vended = api.find(request)
                .orElseThrow(() -> new ServiceException(
                        ServiceException.Kind.FINAL,
                        "%s has no table at %s, where the table %s has files. Restore the table that it was cloned from."
                                .formatted(api.server(), folder, name)));
        return VendedCredential.ofOlderApi(folder, vended, endpoints);
    }

    private static Request tableCredentials(String subject, String tableId) {
        return new Request(
                subject, "POST", "/temporary-table-credentials", Map.of("table_id", tableId, "operation", "READ"));
    }

    private @Nullable Request deltaRequest(String subject, String suffix, String query) throws IOException {
        String path = DeltaRoutes.find(api, name, suffix);
        return path == null ? null : Request.get(subject, path + query);
    }

    /** Returns null if the Delta API is missing, or does not serve this kind of table. */
    private @Nullable JsonNode sendIfSupported(@Nullable Request request) throws IOException {
        if (request == null) {
            return null;
        }
        Response response = api.send(request);
        return response.error("type", "error_code").startsWith("UnsupportedTableFormat")
                ? null
                : api.body(request, response).orElseThrow(this::dropped);
    }

    private void checkName() throws IOException {
        checkId(new UnityClient(api).findTable(name).orElseThrow(this::dropped).id());
    }

    private void checkId(String found) throws ServiceException {
        if (!found.equals(id)) {
            throw new ServiceException(
                    ServiceException.Kind.FINAL,
                    "The table %s of %s had the id %s, and now has the id %s: it was dropped and created again. Start the job without its state, into an emptied sink."
                            .formatted(name, api.server(), id, found));
        }
    }

    private ServiceException dropped() {
        return new ServiceException(
                ServiceException.Kind.FINAL,
                "%s no longer has the table %s: it was dropped or renamed. If it was renamed, restore the job with the new name."
                        .formatted(api.server(), name));
    }
}
