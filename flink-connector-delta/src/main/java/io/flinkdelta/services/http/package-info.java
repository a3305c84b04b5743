/** What the clients of catalog services and object stores share: HTTP, and the wording of an outage. */
package io.flinkdelta.services.http;
