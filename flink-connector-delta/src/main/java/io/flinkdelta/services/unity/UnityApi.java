package io.flinkdelta.services.unity;

import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.common.io.ServiceException.Kind;
import io.flinkdelta.services.http.CatalogServer;
import io.flinkdelta.services.http.Http;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to Unity Catalog's REST API, and words its errors. Answers stay JSON trees, because the models of Unity's
 * client drop two things that a reader must see: row filters, and the endpoint of an S3 server.
 */
@Internal
public record UnityApi(CatalogServer server, UnityLogin login) implements Serializable {
    public static final String BASE_PATH = "/api/2.1/unity-catalog";

    /** A proxy also answers 404, during an outage. Only these codes say that the object is absent. */
    private static final Pattern ABSENT =
            Pattern.compile("NoSuch\\w+|((TABLE|SCHEMA|CATALOG|RESOURCE)_)?(NOT_FOUND|DOES_NOT_EXIST)");

    /**
     * One request.
     *
     * @param subject what it asks for, such as "the table main.shop.orders"
     * @param path the escaped path and query, below the base path
     */
    record Request(
            String subject,
            String method,
            String path,
            @Nullable Map<String, ?> body) {
        static Request get(String subject, String path) {
            return new Request(subject, "GET", path, null);
        }
    }

    /** An answer that a retry would not change. */
    record Response(int status, JsonNode body) {
        boolean isSuccess() {
            return status == 200 && body.isObject();
        }

        /** The Delta API and the older calls put an error's code and message in different places. */
        String error(String deltaField, String olderField) {
            return body.path("error")
                    .path(deltaField)
                    .asText(body.path(olderField).asText(""));
        }

        boolean isAbsent() {
            return status == 404 && ABSENT.matcher(error("type", "error_code")).matches();
        }
    }

    /** Returns nothing if the server says that the object is absent. */
    Optional<JsonNode> find(Request request) throws IOException {
        return body(request, send(request));
    }

    Optional<JsonNode> body(Request request, Response response) throws ServiceException {
        if (!response.isSuccess() && !response.isAbsent()) {
            throw refusal(request, response);
        }
        return response.isSuccess() ? Optional.of(response.body()) : Optional.empty();
    }

    /** Returns the entries of all pages of a listing, whose path must end in a query. */
    List<JsonNode> list(Request request, String field) throws IOException {
        List<JsonNode> entries = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        String token = "";
        do {
            String path = request.path() + (token.isEmpty() ? "" : "&page_token=" + Http.escape(token));
            Response response = send(Request.get(request.subject(), path));
            if (!response.isSuccess()) {
                throw refusal(request, response);
            } else if (!seen.add(token)) {
                throw malformed(request, "the same page twice");
            }
            response.body().path(field).forEach(entries::add);
            token = response.body().path("next_page_token").asText("");
        } while (!token.isEmpty());
        return entries;
    }

    /** Retries during an outage, and once with a new token if the server refuses the old one. */
    Response send(Request request) throws IOException {
        Response response = server.call(request.subject(), () -> attempt(request));
        return response.status() == 401 && login.discardToken()
                ? server.call(request.subject(), () -> attempt(request))
                : response;
    }

    private Response attempt(Request request) throws IOException {
        HttpRequest.Builder http = HttpRequest.newBuilder(URI.create(server.uri() + BASE_PATH + request.path()))
                .header("User-Agent", "flink-connector-delta")
                .header("Content-Type", "application/json")
                .method(
                        request.method(),
                        request.body() == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(Http.JSON.writeValueAsBytes(request.body())));
        Secret token = accessToken(request);
        HttpResponse<byte[]> sent =
                Http.send(token == null ? http : http.header("Authorization", "Bearer " + token.value()));
        JsonNode body = Http.json(sent);
        if (sent.statusCode() != 200 && token != null && body.isObject()) {
            body = Http.JSON.readTree(token.hideIn(body.toString()));
        }
        Response response = new Response(sent.statusCode(), body);
        if (Kind.ofHttpStatus(response.status()) != Kind.REFUSED) {
            throw Http.failure(
                    sent,
                    describe(request, response)
                            + " Try again later, or raise 'storage.max-retries' and 'storage.max-retry-duration'.");
        }
        return response;
    }

    private @Nullable Secret accessToken(Request request) throws IOException {
        try {
            return login.accessToken();
        } catch (ServiceException e) {
            throw new ServiceException(
                    e.kind(), "%s cannot be asked for %s. %s".formatted(server, request.subject(), e.getMessage()));
        }
    }

    private ServiceException refusal(Request request, Response response) {
        String problem = describe(request, response);
        if (response.status() == 401) {
            return new ServiceException(Kind.FINAL, problem + " " + login.remedy());
        } else if (response.status() == 403 && response.body().isObject()) {
            // Without JSON, it is another server or a proxy that refuses.
            return new ServiceException(
                    Kind.FINAL,
                    problem
                            + " Check the token, and that its principal has USE CATALOG, USE SCHEMA and SELECT. Databricks also needs EXTERNAL USE SCHEMA.");
        }
        return new ServiceException(
                Kind.REFUSED,
                problem
                        + " Check that 'uri' is the address of a Unity Catalog server, and that the server has this object.");
    }

    private String describe(Request request, Response response) {
        String message = response.body().isObject() ? Http.quote(response.error("message", "message")) : "and no JSON";
        return "%s has answered a request for %s with %s."
                .formatted(server, request.subject(), ("HTTP " + response.status() + " " + message).strip());
    }

    /** The error for an answer that breaks the API's rules. */
    ServiceException malformed(Request request, String finding) {
        return new ServiceException(
                Kind.REFUSED,
                "%s has answered a request for %s with %s. Check that 'uri' is the address of a Unity Catalog server."
                        .formatted(server, request.subject(), finding));
    }
}
