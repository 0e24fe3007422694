// Starts the reference at /docs. It is a file because the Content-Security-Policy refuses inline scripts.

SwaggerUIBundle({ url: "openapi.json", dom_id: "#reference", deepLinking: true, validatorUrl: null });
