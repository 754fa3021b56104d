@param String value
@param String label
@param String chosen
<option value="${value}" selected="${value.equals(chosen)}">${label}</option>
