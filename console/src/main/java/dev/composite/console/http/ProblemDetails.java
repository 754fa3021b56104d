package dev.composite.console.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.composite.host.reply.ProblemsReply;
import java.util.List;

/** Why a request was refused, as RFC 9457 has it. */
public record ProblemDetails(
    String type,
    String title,
    int status,
    String detail,
    @JsonInclude(Include.NON_EMPTY) List<ProblemsReply.Described> problems) {}
