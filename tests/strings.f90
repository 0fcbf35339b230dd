! Strings are Fortran's own: as arguments, as results, and in descriptors and records.
program strings
    use clnum
    implicit none
    type(c_ptr) :: context
    character(40) :: folder = 'binaries', blank = ''

    call require(verify(clnum_version(), '0123456789.') == 0 .and. len(clnum_version()) >= 5, 'version')
    call refused(clnum_context_create(clnum_context_desc(device='no such device'), context), 'no such device')
    call check(clnum_context_create(clnum_context_desc(device=blank, kernels='portable  ', cache_directory=folder), context))
    call require(clnum_context_kernels(context) // '.' == 'portable.', 'kernels')
    call devices()
    call hooks()
    call kernels_and_cache()
    call messages_in_threads()
    call clnum_context_release(context)
    print '(a)', 'all as expected'
contains
    subroutine devices()
        type(clnum_inventory) :: inventory
        type(clnum_device_info) :: device
        integer(c_size_t) :: chosen

        device = clnum_context_device(context)
        call require(device%version(1:7) == 'OpenCL ' .and. len(device%shortcoming) == 0, 'device')
        call check(clnum_inventory_create(inventory))
        call require(inventory%platforms(0)%version(1:7) == 'OpenCL ', 'platform')
        call check(clnum_inventory_choose(inventory, device%name // blank, chosen))
        call require(inventory%devices(chosen)%name == device%name, 'inventory')
        call require(inventory%devices(chosen)%compute_units == device%compute_units, 'numbers')
        call clnum_inventory_release(inventory)
        call refused(clnum_inventory_choose(inventory, index=chosen), 'inventory')
    end subroutine

    ! The string that a descriptor was given is gone before the plan is made.
    subroutine scale_by(factor, desc)
        integer, intent(in) :: factor
        type(clnum_fft_desc), intent(inout) :: desc
        character(200) :: text
        write (text, '(a, i0, a)') 'real2 load_hook(real2 x, long i, global void *data) { return ', factor, ' * x; }'
        desc%load_hook = text
        text = 'overwritten'
    end subroutine

    subroutine hooks()
        type(clnum_fft_desc) :: desc
        type(clnum_convolution_desc) :: convolution
        type(c_ptr) :: plan
        complex(c_float) :: x(8) = 1, y(8)
        character(:), allocatable :: source

        desc%shape(1) = 8
        call scale_by(1234, desc)
        call check(clnum_fft_plan(context, desc, plan))
        call require(len(desc%load_hook) == 200, 'the descriptor is unchanged')
        call check(clnum_run_host(plan, x, y))
        call require(abs(y(1) - 8 * 1234) < 0.01, 'hook')
        call require(index(clnum_plan_description(plan), new_line('')) > 0, 'description')
        call check(clnum_plan_source(plan, source))
        call require(index(source, '1234') > 0 .and. index(source, c_null_char) == 0, 'source')
        call clnum_plan_release(plan)
        call refused(clnum_plan_source(c_null_ptr, source), 'plan')
        call require(len(source) == 0, 'no source')

        convolution%fft = desc
        convolution%fft%options%parameters = 'nested=1'
        call refused(clnum_convolution_plan(context, convolution, plan), 'nested')
        call refused(clnum_scan_plan(context, clnum_scan_desc(length=8, options=clnum_plan_options(parameters='inner=1')), &
                                     plan), 'inner')
    end subroutine

    subroutine kernels_and_cache()
        type(clnum_cache_info) :: cache
        type(c_ptr) :: kernel

        call refused(clnum_kernel_build(context, CLNUM_F32, 'kernel void f() { undeclared; }', 'f', kernel), 'undeclared')
        call check(clnum_cache_inspect(folder, cache))
        call require(cache%directory // '.' == 'binaries.' .and. cache%entries > 0, 'cache')
        call check(clnum_cache_clear(folder))
        call check(clnum_cache_inspect(folder, cache))
        call require(cache%entries == 0, 'cleared cache')
    end subroutine

    subroutine messages_in_threads()
        integer :: i, wrong
        wrong = 0
        !$omp parallel do num_threads(4) reduction(+:wrong)
        do i = 1, 200000
            if (.not. has_own_message(mod(i, 2) == 0)) wrong = wrong + 1
        end do
        call require(wrong == 0, 'threads')
    end subroutine

    logical function has_own_message(of_plan)
        logical, intent(in) :: of_plan
        integer(c_int) :: status
        if (of_plan) status = clnum_plan_check_array(c_null_ptr, 'input', CLNUM_F32, 1_c_size_t)
        if (.not. of_plan) status = clnum_context_finish(c_null_ptr)
        if (of_plan) has_own_message = clnum_error_message() == 'clnum_plan_check_array: plan is NULL'
        if (.not. of_plan) has_own_message = clnum_error_message() == 'clnum_context_finish: context is NULL'
    end function

    subroutine require(holds, subject)
        logical, intent(in) :: holds
        character(*), intent(in) :: subject
        if (.not. holds) error stop 'wrong: ' // subject
    end subroutine

    subroutine check(status)
        integer(c_int), intent(in) :: status
        call require(status == CLNUM_OK, clnum_error_message())
    end subroutine

    subroutine refused(status, complaint)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: complaint
        call require(status /= CLNUM_OK .and. index(clnum_error_message(), complaint) > 0, &
                     complaint // ' in: ' // clnum_error_message())
    end subroutine
end program
