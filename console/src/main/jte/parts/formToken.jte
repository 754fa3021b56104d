@param dev.composite.console.http.Caller caller
<input type="hidden" name="${dev.composite.console.access.Guard.FORM_TOKEN}" value="${caller.formToken()}">
